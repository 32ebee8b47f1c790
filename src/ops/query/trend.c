#include "ops/query/trend.h"

#include "base/order.h"
#include "model/judge/history_index.h"
#include "ops/query/past_entries.h"

static bool is_comparable(const Run *run)
{
    return run->kind == RUN_RESULTS && run->standing.credit != CREDIT_OTHER_BRANCH && !run_why_broken(run) &&
           !run_missing_shard(run);
}

static bool any_masks(const PastEntries *past, const GPtrArray *entries, const Run *run,
                      const Subject *subject)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (past_entries_had(past, run, entry) && entry_applies(entry, subject) == TRUTH_TRUE)
            return true;
    }
    return false;
}

static bool is_masked(const PastEntries *past, const TestRecord *record, const GPtrArray *entries,
                      const Sighting *sighting)
{
    const Run *run = sighting->run;
    Subject result = {0};
    for (const Row *row = sighting->rows; row < sighting->rows + sighting->count; row++) {
        if (!row_is_sample(row))
            result = test_record_subject(record, run, row);
        Subject subject =
            row_is_sample(row) ? history_sample_subject(record->source->history, &result, row) : result;
        if (any_masks(past, entries, run, &subject))
            return true;
    }
    return false;
}

static guint8 bit_of(guint32 test)
{
    return (guint8)(1U << (test % CHAR_BIT));
}

static void count_test(const PastEntries *past, const HistoryIndex *index, guint32 test, TrendPoint *by_run)
{
    g_auto(TestRecord) record = test_record_open_alone(&index->records, test);
    const GPtrArray *entries = history_index_candidates(index, test);
    for (guint i = 0; i < record.results->count; i++) {
        const Sighting *sighting = &record.results->sightings[i];
        TrendPoint *point = &by_run[sighting->run->index];
        if (!point->run)
            continue;
        MaskCounts *counts = &point->counts;
        Outcome outcome = sighting_result(sighting)->outcome;
        counts->tests++;
        counts->by_runner += outcome == OUTCOME_SKIP || outcome == OUTCOME_XFAIL || outcome == OUTCOME_XPASS;
        if (!entries || !is_masked(past, &record, entries, sighting))
            continue;
        counts->masked++;
        counts->passing += outcome_is_passing(outcome);
        point->masked_tests[test / CHAR_BIT] |= bit_of(test);
    }
}

static void add_whole_runs(Trend *trend, const History *history, const PastEntries *past,
                           const GPtrArray *runs)
{
    g_autoptr(HistoryIndex) index = history_index_new(past_entries_registry(past), history);
    g_autofree TrendPoint *by_run = g_new0(TrendPoint, history_run_count(history) + 1);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (past_entries_are_known(past, run))
            by_run[run->index] =
                (TrendPoint){.run = run, .masked_tests = g_malloc0(history_test_end(history) / CHAR_BIT + 1)};
    }
    for (guint32 test = 1; test < history_test_end(history); test++)
        count_test(past, index, test, by_run);
    for (guint i = 0; i < history_run_count(history); i++)
        if (by_run[i].run)
            g_array_append_val(trend->points, by_run[i]);
}

/* Once a regex has given up, no match is sure, so the counting starts again without its runs. */
static void count_whole_runs(Trend *trend, Project *project, GPtrArray *runs)
{
    guint asked = runs->len;
    guint earlier_points = trend->points->len;
    while (runs->len) {
        g_autoptr(PastEntries) past = past_entries_new(project, runs);
        add_whole_runs(trend, project->history, past, runs);
        if (!past_entries_drop_overrun(past, runs))
            break;
        g_array_set_size(trend->points, earlier_points);
    }
    trend->unknown_runs += asked - (trend->points->len - earlier_points);
}

static void add_trimmed_run(Trend *trend, const Run *run)
{
    TrendPoint point = {.run = run, .counts = run->extent.before_trim};
    if (point.counts.tests && run->standing.credit != CREDIT_OTHER_BRANCH && !run->extent.broken)
        g_array_append_val(trend->points, point);
}

static void point_clear(void *point)
{
    g_free(((TrendPoint *)point)->masked_tests);
}

static int compare_times(const void *a, const void *b)
{
    gint64 first = ((const TrendPoint *)a)->run->times.first;
    gint64 second = ((const TrendPoint *)b)->run->times.first;
    return order_numbers(first, second);
}

Trend *trend_new(Project *project)
{
    const History *history = project->history;
    Trend *trend = g_new0(Trend, 1);
    trend->points = g_array_new(FALSE, FALSE, sizeof(TrendPoint));
    g_array_set_clear_func(trend->points, point_clear);
    const GPtrArray *emptied = history_emptied_runs(history);
    for (guint i = 0; i < emptied->len; i++)
        add_trimmed_run(trend, emptied->pdata[i]);
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    for (guint i = 0; i < history_run_count(history); i++) {
        Run *run = history_run(history, i);
        if (run->extent.trimmed)
            add_trimmed_run(trend, run);
        else if (is_comparable(run) && run->unpulled)
            trend->unknown_runs++;
        else if (is_comparable(run))
            g_ptr_array_add(whole, run);
    }
    count_whole_runs(trend, project, whole);
    g_array_sort(trend->points, compare_times);
    return trend;
}

void trend_free(Trend *trend)
{
    g_array_unref(trend->points);
    g_free(trend);
}

bool trend_point_masks(const TrendPoint *point, guint32 test)
{
    return point->masked_tests && point->masked_tests[test / CHAR_BIT] & bit_of(test);
}
