#include "ops/verify/batch_report.h"

#include "base/text.h"
#include "model/match/disabled_name.h"
#include "ops/ingest/result_rows.h"
#include "results/results.h"

#include <glib/gstdio.h>

/* A file system's clock may be coarse, or another machine's. */
#define FILE_TIME_SLACK (10 * G_TIME_SPAN_SECOND)

enum {
    PASSES = 1 << OUTCOME_PASS | 1 << OUTCOME_XPASS,
    FAILURES = 1 << OUTCOME_FAIL | 1 << OUTCOME_ERROR,
    UNEXPECTED_PASS = 1 << OUTCOME_XPASS,
};

enum { UNEXPECTED_PASS_STATUS = 1 };

typedef enum { NOT_ASKED, ASKED, REPORTED, UNFINISHED } Mention;

typedef struct {
    Project *project;
    Run *results;
    GHashTable *mentions;        /* by test id */
    GError *own_fault;           /* ours, and not the report's */
    GHashTable *failed_attempts; /* a set of test ids */
    GHashTable *former_tests;    /* the Tests that were asked for, by the ids that a patch may give them */
    bool has_other_failure;
} BatchReading;

static Result correct(const BatchReading *reading, const Result *reported)
{
    Result result = *reported;
    if (!outcome_is_passing(result.outcome))
        return result;
    if (g_hash_table_contains(reading->failed_attempts, result.test.id))
        result.marks |= MARK_MIXED;
    return result;
}

static void take_result(BatchReading *reading, const Result *result)
{
    void *id, *mention;
    if (reading->own_fault)
        return;
    if (!g_hash_table_lookup_extended(reading->mentions, result->test.id, &id, &mention)) {
        reading->has_other_failure |= result->outcome >= OUTCOME_FAIL;
        return;
    }
    bool is_unfinished = result->marks & MARK_CRASH && g_str_equal(result->message, UNFINISHED_MESSAGE);
    g_hash_table_insert(
        reading->mentions, id,
        GINT_TO_POINTER(MAX(GPOINTER_TO_INT(mention), is_unfinished ? UNFINISHED : REPORTED)));
    Result corrected = correct(reading, result);
    if (!is_unfinished)
        result_rows_append(reading->project, NULL, &corrected, reading->results->rows, &reading->own_fault);
}

static bool on_result(void *data, const Result *result, GError **error G_GNUC_UNUSED)
{
    BatchReading *reading = data;
    const Test *former = g_hash_table_lookup(reading->former_tests, result->test.id);
    if (!former || g_hash_table_contains(reading->mentions, result->test.id))
        take_result(reading, result);
    if (former) {
        Result renamed = *result;
        renamed.test = *former;
        take_result(reading, &renamed);
    }
    return true;
}

static bool on_file_done(void *data, const FileSummary *file, GError **error G_GNUC_UNUSED)
{
    Run *results = ((BatchReading *)data)->results;
    if (file->doubts_passes)
        rows_doubt_passes(results->rows);
    if (file->hides_retries)
        rows_doubt_repeats(results->rows);
    FACETS_EACH (tag, file->tags)
        if (!facet_key_is_built_in(tag.key))
            facets_add(results->tags, tag.key, tag.value);
    if (!results->code.packages)
        results->code.packages = g_strdup(file->packages);
    facets_fill(results->shared_keys, file->shared_keys);
    if (file->broken && !results->extent.broken)
        results->extent.broken = g_strdup(
            file->broken + strlen(file->name) * g_str_has_prefix(file->broken, file->name) + strlen(": "));
    return true;
}

void batch_report_clear(BatchReport *report)
{
    g_free(report->unreadable);
    g_clear_pointer(&report->results, run_free);
    g_clear_pointer(&report->unfinished, g_ptr_array_unref);
    g_clear_pointer(&report->missing, g_ptr_array_unref);
    g_clear_pointer(&report->passed, g_ptr_array_unref);
    g_clear_pointer(&report->plainly_passed, g_ptr_array_unref);
    g_clear_pointer(&report->outcomes, g_hash_table_unref);
}

static char *read_file(const Launch *launch, BatchReading *reading)
{
    const char *path = launch->report;
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !status.st_size)
        return g_strdup("wrote no report");
    if (status.st_mtime * G_TIME_SPAN_SECOND < launch->prepared_at - FILE_TIME_SLACK)
        return g_strdup("left a report that is older than its start");
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) fault = NULL;
    if (results_read((const char *const[]){path, NULL}, &(ResultSink){on_result, on_file_done, reading},
                     passed_over, &fault))
        return NULL;
    g_autoptr(GString) cause = g_string_new(fault->message);
    g_string_replace(cause, path, "report", 0);
    return g_strdup_printf("wrote a report that cannot be read (%s)", cause->str);
}

static guint outcomes_of(const BatchReport *report, guint32 test)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(report->outcomes, GUINT_TO_POINTER(test)));
}

static void gather_outcomes(BatchReport *report)
{
    for (guint i = 0; i < report->results->rows->len; i++) {
        const Row *row = run_row(report->results, i);
        guint outcomes = outcomes_of(report, row->test) | 1U << row->outcome;
        g_hash_table_insert(report->outcomes, GUINT_TO_POINTER(row->test), GUINT_TO_POINTER(outcomes));
    }
}

static void sort_reported(BatchReport *report, const Target *target, guint outcomes)
{
    report->reported++;
    if (outcomes & FAILURES) {
        report->has_failure = true;
    } else if (outcomes & PASSES) {
        g_ptr_array_add(report->passed, (Target *)target);
        if (!(outcomes & UNEXPECTED_PASS))
            g_ptr_array_add(report->plainly_passed, (Target *)target);
    }
}

static GHashTable *find_failed_attempts(const Runner *runner, const Launch *launch)
{
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (runner->find_failed_attempts)
        runner->find_failed_attempts(launch, ids);
    return ids;
}

static GHashTable *find_former_tests(const Runner *runner, const Launch *launch)
{
    GHashTable *tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; runner->renames_tests && !launch->setup->is_lifted && i < launch->targets->len; i++) {
        const Test *test = &launch_target(launch, i)->test;
        g_autoptr(GPtrArray) ids = disabled_name_successors(test->id);
        for (guint j = 0; j < ids->len; j++)
            g_hash_table_insert(tests, g_strdup(ids->pdata[j]), (Test *)test);
    }
    return tests;
}

bool batch_report_read(Project *project, const Job *job, BatchReport *report, GError **error)
{
    const Launch *launch = job->launch;
    const Runner *runner = runner_of(launch->setup->settings);
    *report = (BatchReport){
        .results = run_new(),
        .unfinished = g_ptr_array_new(),
        .missing = g_ptr_array_new(),
        .passed = g_ptr_array_new(),
        .plainly_passed = g_ptr_array_new(),
        .outcomes = g_hash_table_new(NULL, NULL),
    };
    if (runner->tidy_report && !runner->tidy_report(launch, error))
        return false;
    g_autoptr(GHashTable) mentions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < launch->targets->len; i++)
        g_hash_table_insert(mentions, (char *)launch_target(launch, i)->test.id, GINT_TO_POINTER(ASKED));
    g_autoptr(GHashTable) failed_attempts = find_failed_attempts(runner, launch);
    g_autoptr(GHashTable) former_tests = find_former_tests(runner, launch);
    BatchReading reading = {
        .project = project,
        .results = report->results,
        .mentions = mentions,
        .failed_attempts = failed_attempts,
        .former_tests = former_tests,
    };
    report->unreadable = read_file(launch, &reading);
    report->has_other_failure = reading.has_other_failure;
    gather_outcomes(report);
    for (guint i = 0; i < launch->targets->len; i++) {
        const Target *target = launch_target(launch, i);
        Mention mention =
            report->unreadable ? ASKED : GPOINTER_TO_INT(g_hash_table_lookup(mentions, target->test.id));
        if (mention == REPORTED)
            sort_reported(report, target,
                          outcomes_of(report, history_find_test(project->history, target->test.id)));
        else
            g_ptr_array_add(mention == ASKED ? report->missing : report->unfinished, (Target *)target);
    }
    if (reading.own_fault)
        g_propagate_error(error, reading.own_fault);
    return !reading.own_fault;
}

bool batch_report_excuses_exit(const BatchReport *report, const Job *job)
{
    bool has_unexpected_pass = report->plainly_passed->len < report->passed->len;
    return has_unexpected_pass && job_exited_with(job, UNEXPECTED_PASS_STATUS);
}

/* Of a test that has none of the `trusted` outcomes, only what did not pass is kept. */
static void keep(const BatchReport *report, guint trusted, Run *run)
{
    bool keeps_result = false;
    for (guint i = 0; i < report->results->rows->len; i++) {
        const Row *row = run_row(report->results, i);
        bool is_trusted = !report->unreadable && outcomes_of(report, row->test) & trusted;
        bool keeps = is_trusted || !outcome_is_passing(row->outcome) || row->marks & MARK_MIXED;
        if (!row_is_sample(row))
            keeps_result = keeps;
        if (keeps && keeps_result)
            g_array_append_vals(run->rows, row, 1);
    }
    if (!run->code.packages)
        run->code.packages = g_strdup(report->results->code.packages);
    facets_fill(run->tags, report->results->tags);
    facets_fill(run->shared_keys, report->results->shared_keys);
}

void batch_report_keep_all(const BatchReport *report, Run *run)
{
    keep(report, PASSES, run);
}

/* A test that fails in some samples can never be seen in a batch that exits well, so its other samples count.
 */
void batch_report_keep_settled(const BatchReport *report, Run *run)
{
    keep(report, FAILURES, run);
}

void batch_report_keep_unexpected(const BatchReport *report, Run *run)
{
    keep(report, FAILURES | UNEXPECTED_PASS, run);
}
