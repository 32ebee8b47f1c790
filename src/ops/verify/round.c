#include "ops/verify/round.h"

#include "base/text.h"
#include "ops/ingest/result_rows.h"
#include "ops/verify/batch_report.h"

enum { MOST_ARGUMENT_BYTES = 48 * 1024, MOST_SILENT_TRIES = 8, OUTPUT_LINES_SHOWN = 30 };

/* A crash of several tests at once. Unless a smaller batch crashes again, any of them may have caused it. */
typedef struct {
    GPtrArray *suspects;
    char *end;
    bool is_explained;
} Incident;

typedef struct {
    GPtrArray *targets;
    Incident *incident; /* the one that it is narrowing down, or NULL */
} Batch;

typedef struct {
    Project *project;
    const RoundPlan *plan;
    const Runner *runner;
    Run *run;
    GQueue waiting;            /* of Batch */
    GPtrArray *batches, *jobs; /* those that are running, side by side */
    GPtrArray *incidents, *missing;

    bool has_run_tests;
    guint silent_tries;
    Job *failed_start; /* the first job that got to no test, kept for its output */
    char *start_fault;
} Round;

static GPtrArray *slice(const GPtrArray *targets, guint from, guint to)
{
    GPtrArray *part = g_ptr_array_sized_new(to - from);
    for (guint i = from; i < to; i++)
        g_ptr_array_add(part, targets->pdata[i]);
    return part;
}

/* The newest batch runs first, so that narrowing reaches single tests soon. */
static void enqueue(Round *round, const GPtrArray *targets, guint from, guint to, Incident *incident)
{
    if (from < to)
        g_queue_push_head(&round->waiting,
                          g_memdup2(&(Batch){slice(targets, from, to), incident}, sizeof(Batch)));
}

static void batch_free(void *data)
{
    g_ptr_array_unref(((Batch *)data)->targets);
    g_free(data);
}

static void incident_free(void *data)
{
    Incident *incident = data;
    g_ptr_array_unref(incident->suspects);
    g_free(incident->end);
    g_free(incident);
}

static void plan_batches(Round *round, const GPtrArray *targets)
{
    guint most_tests = (targets->len + round->plan->jobs - 1) / round->plan->jobs, start = 0;
    size_t bytes = 0;
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        size_t size = round->runner->names_in_arguments ? strlen(target->test.id) + 1 : 0;
        bool beside_lone = i > start && (target->alone || ((Target *)targets->pdata[i - 1])->alone);
        if (beside_lone || i - start == most_tests || bytes + size > MOST_ARGUMENT_BYTES) {
            enqueue(round, targets, start, i, NULL);
            start = i;
            bytes = 0;
        }
        bytes += size;
    }
    enqueue(round, targets, start, targets->len, NULL);
    g_queue_reverse(&round->waiting);
}

/* Results of a batch that runs again are dropped, except for failures, which a later pass must not hide. */
static void keep_results(Round *round, const BatchReport *report, bool only_failures)
{
    bool keeps = false;
    for (guint i = 0; i < report->results->rows->len; i++) {
        const Row *row = run_row(report->results, i);
        if (!(row->marks & MARK_SAMPLE))
            keeps = !only_failures || outcome_is_failing(row->outcome) || row->marks & MARK_MIXED;
        if (keeps)
            g_array_append_vals(round->run->rows, row, 1);
    }
    if (!round->run->code.packages)
        round->run->code.packages = g_strdup(report->results->code.packages);
    facets_fill(round->run->tags, report->results->tags);
    facets_fill(round->run->shared_keys, report->results->shared_keys);
}

static char *describe_end(const Job *job, const BatchReport *report)
{
    g_autofree char *end = job_describe_end(job);
    if (job->state != JOB_EXITED)
        return g_steal_pointer(&end);
    return g_strdup_printf("%s and %s", end, text_or(report->unreadable, "left tests unfinished"));
}

static bool blame(Round *round, const Target *target, const Job *job, const BatchReport *report,
                  GError **error)
{
    g_autofree char *end = describe_end(job, report), *output = job_output(job);
    g_autofree char *message = g_strconcat("the runner ", end, NULL);
    Result result = {target->test, OUTCOME_ERROR, MARK_CRASH, -1, message, output};
    return result_rows_append(round->project, NULL, &result, round->run->rows, error);
}

/* A silent harness times out on a batch that is merely long, so a timeout casts no doubt. */
static Incident *open_incident(Round *round, const GPtrArray *suspects, const Job *job,
                               const BatchReport *report)
{
    if (job->state == JOB_TIMED_OUT)
        return NULL;
    Incident *incident = g_new(Incident, 1);
    *incident = (Incident){slice(suspects, 0, suspects->len), describe_end(job, report)};
    g_ptr_array_add(round->incidents, incident);
    return incident;
}

static void split(Round *round, const GPtrArray *suspects, guint likeliest, Incident *incident)
{
    if (likeliest >= suspects->len) {
        enqueue(round, suspects, suspects->len / 2, suspects->len, incident);
        enqueue(round, suspects, 0, suspects->len / 2, incident);
        return;
    }
    g_autoptr(GPtrArray) others = slice(suspects, 0, suspects->len);
    g_ptr_array_remove_index(others, likeliest);
    enqueue(round, others, 0, others->len, incident);
    enqueue(round, suspects, likeliest, likeliest + 1, incident);
}

static guint find_announced(const Round *round, const Job *job, const GPtrArray *targets)
{
    guint i = round->runner->step_is && job->last_step ? 0 : targets->len;
    while (i < targets->len && !round->runner->step_is(job->last_step, &((Target *)targets->pdata[i])->test))
        i++;
    return i;
}

static bool narrow(Round *round, const Batch *batch, const Job *job, const BatchReport *report,
                   GError **error)
{
    const GPtrArray *unfinished = report->unfinished, *missing = report->missing;
    bool died_midway = unfinished->len || (report->reported && missing->len);
    keep_results(round, report, !died_midway);
    if (batch->incident)
        batch->incident->is_explained = true;
    if (batch->targets->len == 1)
        return blame(round, batch->targets->pdata[0], job, report, error);
    if (!unfinished->len) {
        const GPtrArray *suspects = died_midway ? missing : batch->targets;
        split(round, suspects, died_midway ? 0 : find_announced(round, job, suspects),
              open_incident(round, suspects, job, report));
        return true;
    }
    enqueue(round, missing, 0, missing->len, NULL);
    if (unfinished->len == 1)
        return blame(round, unfinished->pdata[0], job, report, error);
    Incident *incident = open_incident(round, unfinished, job, report);
    for (guint i = 0; i < unfinished->len; i++)
        enqueue(round, unfinished, i, i + 1, incident);
    return true;
}

/* Tests can be missing because the harness stops at a failure. One that is unknown to us may also drop a
 * whole batch over a single test. */
static void take_whole_report(Round *round, const Batch *batch, const BatchReport *report)
{
    keep_results(round, report, false);
    if (report->results->extent.broken && !round->run->extent.broken)
        round->run->extent.broken = g_strdup(report->results->extent.broken);
    if (report->reported)
        enqueue(round, report->missing, 0, report->missing->len, batch->incident);
    else if (!round->runner->banner && report->missing->len > 1)
        split(round, report->missing, G_MAXUINT, batch->incident);
    else
        g_ptr_array_extend(round->missing, report->missing, NULL, NULL);
}

static bool finish(Round *round, const Batch *batch, Job **job, GError **error)
{
    g_auto(BatchReport) report = {0};
    if (!batch_report_read(round->project, *job, &report, error))
        return false;
    JobState state = (*job)->state;
    bool has_results = report.reported || report.unfinished->len;
    /* A harness that hangs after its whole report has still told how each test went. */
    bool is_whole = !report.unreadable && !report.unfinished->len &&
                    (state == JOB_EXITED || (state == JOB_TIMED_OUT && !report.missing->len));
    bool got_to_tests = has_results || (round->runner->banner ? (*job)->has_started : state != JOB_EXITED);
    round->has_run_tests |= got_to_tests;
    bool ok = true;
    if (state == JOB_STOPPED)
        keep_results(round, &report, report.unreadable);
    else if (is_whole)
        take_whole_report(round, batch, &report);
    else if (got_to_tests || !round->runner->banner)
        ok = narrow(round, batch, *job, &report, error);
    else
        g_ptr_array_extend(round->missing, batch->targets, NULL, NULL);
    bool went_wrong =
        is_whole ? report.results->extent.broken != NULL : (*job)->child.status || (*job)->report_size;
    round->silent_tries += !got_to_tests && !is_whole && batch->targets->len == 1;
    if (!got_to_tests && state != JOB_STOPPED && went_wrong && !round->failed_start) {
        round->start_fault =
            g_strdup(text_or(report.unreadable, state == JOB_EXITED ? report.results->extent.broken : NULL));
        round->failed_start = g_steal_pointer(job);
    }
    return ok;
}

static void report_progress(const Round *round, guint total)
{
    guint left = 0;
    for (const GList *link = round->waiting.head; link; link = link->next)
        left += ((Batch *)link->data)->targets->len;
    for (guint i = 0; i < round->jobs->len; i++) {
        const Job *job = round->jobs->pdata[i];
        left += job->launch->targets->len - MIN(job->launch->targets->len, MAX(job->steps, 1) - 1);
    }
    if (round->plan->progress)
        round->plan->progress(round->plan->data, total - MIN(left, total), total);
}

static bool run_batches(Round *round, guint total, GError **error)
{
    for (;;) {
        bool stop =
            children_stop_signal() || (!round->has_run_tests && round->silent_tries >= MOST_SILENT_TRIES);
        while (!stop && round->jobs->len < round->plan->jobs && round->waiting.length) {
            Batch *batch = g_queue_pop_head(&round->waiting);
            g_ptr_array_add(round->batches, batch);
            Job *job = job_start(round->plan->setup, batch->targets, error);
            if (!job)
                return false;
            g_ptr_array_add(round->jobs, job);
        }
        if (!round->jobs->len)
            return true;
        report_progress(round, total);
        jobs_advance((Job *const *)round->jobs->pdata, round->jobs->len, stop);
        for (guint i = round->jobs->len; i-- > 0;) {
            if (((Job *)round->jobs->pdata[i])->state == JOB_RUNNING)
                continue;
            g_autoptr(Job) job = g_ptr_array_steal_index(round->jobs, i);
            if (!finish(round, round->batches->pdata[i], &job, error))
                return false;
            g_ptr_array_remove_index(round->batches, i);
        }
    }
}

static void doubt_suspects(Round *round, const Incident *incident)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < incident->suspects->len; i++) {
        Target *target = incident->suspects->pdata[i];
        target->alone = target->was_doubted = true;
        g_hash_table_add(tests,
                         GUINT_TO_POINTER(history_find_test(round->project->history, target->test.id)));
    }
    for (guint i = 0; i < round->run->rows->len; i++) {
        Row *row = &g_array_index(round->run->rows, Row, i);
        if (outcome_is_passing(row->outcome) && g_hash_table_contains(tests, GUINT_TO_POINTER(row->test)))
            row->marks |= MARK_DOUBTFUL;
    }
    project_note(
        round->project,
        "the runner %s on a batch, and on no smaller one; the passes of its %u %s do not count in that "
        "round, and each runs alone after it",
        incident->end, incident->suspects->len, text_plural(incident->suspects->len, "test", "tests"));
}

bool round_fail_to_start(Project *project, const Job *job, const char *detail, GError **error)
{
    g_autofree char *output = job_output(job), *end = job_describe_end(job);
    g_auto(GStrv) lines = text_lines(output);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, OUTPUT_LINES_SHOWN); i < count; i++)
        project_note(project, "| %s", lines[i]);
    return fail(error, "the runner '%s' ran no test: it %s%s%s", (char *)job->launch->plan.words->pdata[0],
                end, detail ? "; " : "", text_or(detail, ""));
}

static bool conclude(Round *round, GError **error)
{
    /* A runner that never ran a test says nothing about any of them. */
    if (!round->has_run_tests)
        g_array_set_size(round->run->rows, 0);
    if (!round->has_run_tests && round->failed_start)
        return round_fail_to_start(round->project, round->failed_start, round->start_fault, error);
    if (!round->has_run_tests && round->silent_tries && !round->runner->banner)
        project_note(round->project,
                     "the runner wrote no report for any test, and an exit status proves nothing");
    for (guint i = 0; round->has_run_tests && i < round->incidents->len; i++)
        if (!((Incident *)round->incidents->pdata[i])->is_explained)
            doubt_suspects(round, round->incidents->pdata[i]);
    if (round->run->extent.broken)
        project_note(round->project, "the runner's report is broken: %s", round->run->extent.broken);
    if (round->missing->len)
        project_note(round->project, "%u %s missing from the runner's report, such as %s",
                     round->missing->len, text_plural(round->missing->len, "test is", "tests are"),
                     ((Target *)round->missing->pdata[0])->test.id);
    rows_fold(round->run->rows);
    return true;
}

bool round_run(Project *project, const RoundPlan *plan, const GPtrArray *targets, Run *run, GError **error)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func(batch_free);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    g_autoptr(GPtrArray) incidents = g_ptr_array_new_with_free_func(incident_free);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    Round round = {project,   plan,   runner_of(plan->setup->settings), run, G_QUEUE_INIT, batches, jobs,
                   incidents, missing};
    plan_batches(&round, targets);
    bool ok = run_batches(&round, targets->len, error) && conclude(&round, error);
    g_ptr_array_set_size(jobs, 0);
    children_sweep();
    g_queue_clear_full(&round.waiting, batch_free);
    g_clear_pointer(&round.failed_start, job_free);
    g_free(round.start_fault);
    return ok;
}
