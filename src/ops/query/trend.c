#include "ops/query/trend.h"

#include "model/judge/survey.h"

static bool is_comparable(const Run *run)
{
    return run->kind == RUN_RESULTS && !run->foreign && !run->trimmed && !run_why_broken(run) &&
           !run_missing_shard(run);
}

static bool any_masks(const GPtrArray *entries, const Run *run, const Subject *subject)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (entry_excuses_failures(entry) && entry->dates.added_at <= run->at &&
            entry_applies(entry, subject) == TRUTH_TRUE)
            return true;
    }
    return false;
}

static bool is_masked(const TestRecord *record, const GPtrArray *entries, const Sighting *sighting)
{
    const Run *run = sighting_run(record->history, sighting);
    guint count;
    const Row *rows = sighting_rows(record->history, sighting, &count);
    Subject result = {0};
    for (const Row *row = rows; row < rows + count; row++) {
        Subject subject = row->marks & MARK_SAMPLE ? history_sample_subject(record->history, &result, row)
                                                   : (result = test_record_subject(record, run, row));
        if (any_masks(entries, run, &subject))
            return true;
    }
    return false;
}

static void count_test(const Survey *survey, guint32 test, TrendPoint *by_run)
{
    g_auto(TestRecord) record = survey_record(survey, test);
    const GPtrArray *entries = survey->candidates->pdata[test];
    for (guint i = 0; i < record.count; i++) {
        const Sighting *sighting = &record.sightings[i];
        TrendPoint *point = &by_run[sighting->run_index];
        if (!point->run)
            continue;
        Outcome outcome = sighting_result(survey->history, sighting)->outcome;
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
    g_autoptr(Survey) survey = survey_new(registry, history);
    g_autofree TrendPoint *by_run = g_new0(TrendPoint, history->runs->len + 1);
    for (guint i = 0; i < history->runs->len; i++)
        if (is_comparable(history_run(history, i)))
            by_run[i].run = history_run(history, i);
    for (guint32 test = 1; test < history->tests->len; test++)
        count_test(survey, test, by_run);

    GArray *trends = g_array_new(FALSE, FALSE, sizeof(Trend));
    g_array_set_clear_func(trends, trend_clear);
    for (guint config = 0; config < survey->configs->len; config++) {
        Trend trend = {survey->configs->pdata[config], g_array_new(FALSE, FALSE, sizeof(TrendPoint))};
        for (guint i = 0; i < history->runs->len; i++)
            if (by_run[i].run && by_run[i].run->config == trend.config)
                g_array_append_val(trend.points, by_run[i]);
        if (trend.points->len)
            g_array_append_val(trends, trend);
        else
            trend_clear(&trend);
    }
    return trends;
}
