#include "ops/query/trend.h"

#include "model/judge/history_index.h"

static bool is_comparable(const Run *run)
{
    return run->kind == RUN_RESULTS && run->standing.credit != CREDIT_OTHER_BRANCH && !run->extent.trimmed &&
           !run->unpulled && !run_why_broken(run) && !run_missing_shard(run);
}

static bool any_masks(const GPtrArray *entries, const Run *run, const Subject *subject)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (entry_excuses_failures(entry) && entry->dates.added_at <= run->times.first &&
            entry_applies(entry, subject) == TRUTH_TRUE)
            return true;
    }
    return false;
}

static bool is_masked(const TestRecord *record, const GPtrArray *entries, const Sighting *sighting)
{
    const Run *run = sighting->run;
    Subject result = {0};
    for (const Row *row = sighting->rows; row < sighting->rows + sighting->count; row++) {
        if (!row_is_sample(row))
            result = test_record_subject(record, run, row);
        Subject subject =
            row_is_sample(row) ? history_sample_subject(record->source->history, &result, row) : result;
        if (any_masks(entries, run, &subject))
            return true;
    }
    return false;
}

static void count_test(const HistoryIndex *index, guint32 test, TrendPoint *by_run)
{
    g_auto(TestRecord) record = history_index_record(index, test);
    const GPtrArray *entries = history_index_candidates(index, test);
    for (guint i = 0; i < record.results->count; i++) {
        const Sighting *sighting = &record.results->sightings[i];
        TrendPoint *point = &by_run[sighting->run->index];
        if (!point->run)
            continue;
        Outcome outcome = sighting_result(sighting)->outcome;
        bool masked = entries && is_masked(&record, entries, sighting);
        point->tests++;
        point->masked += masked;
        point->passing += masked && outcome_is_passing(outcome);
        point->by_runner += outcome == OUTCOME_SKIP || outcome == OUTCOME_XFAIL || outcome == OUTCOME_XPASS;
    }
}

static void trend_clear(void *trend)
{
    g_array_unref(((Trend *)trend)->points);
}

GArray *trends_new(const Registry *registry, const History *history)
{
    g_autoptr(HistoryIndex) index = history_index_new(registry, history);
    g_autofree TrendPoint *by_run = g_new0(TrendPoint, history_run_count(history) + 1);
    for (guint i = 0; i < history_run_count(history); i++)
        if (is_comparable(history_run(history, i)))
            by_run[i].run = history_run(history, i);
    for (guint32 test = 1; test < history_test_end(history); test++)
        count_test(index, test, by_run);

    const GPtrArray *configs = environments_configs(index->environments);
    GArray *trends = g_array_new(FALSE, FALSE, sizeof(Trend));
    g_array_set_clear_func(trends, trend_clear);
    for (guint config = 0; config < configs->len; config++) {
        Trend trend = {configs->pdata[config], g_array_new(FALSE, FALSE, sizeof(TrendPoint))};
        for (guint i = 0; i < history_run_count(history); i++)
            if (by_run[i].run && by_run[i].run->config == trend.config)
                g_array_append_val(trend.points, by_run[i]);
        if (trend.points->len)
            g_array_append_val(trends, trend);
        else
            trend_clear(&trend);
    }
    return trends;
}
