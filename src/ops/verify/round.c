#include "ops/verify/round.h"

#include "base/text.h"
#include "ops/ingest/result_rows.h"
#include "ops/verify/batch_report.h"
#include "ops/verify/incident.h"

enum { MOST_ARGUMENT_BYTES = 48 * 1024, MOST_SILENT_TRIES = 8 };

typedef struct {
    GPtrArray *targets;
    Incident *incident; /* the one that it is narrowing down, or NULL */
    bool has_passed;    /* each of its tests has, beside a failure */
} Batch;

/* A batch with passes that exited badly, though its report has no failure. */
typedef struct {
    GPtrArray *suspects, *passed;
    char *end, *output;
    JobState state;
} BadExit;

typedef struct {
    Project *project;
    const RoundPlan *plan;
    const Runner *runner;
    Run *run;
    GQueue waiting;            /* of Batch */
    GPtrArray *batches, *jobs; /* those that are running, side by side */
    GPtrArray *incidents, *missing;
    GPtrArray *bad_exits; /* those that wait to be narrowed down */

    bool has_run_tests, has_exited_well;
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
static Batch *enqueue(Round *round, const GPtrArray *targets, guint from, guint to, Incident *incident)
{
    if (from == to)
        return NULL;
    Batch *batch = g_new0(Batch, 1);
    batch->targets = slice(targets, from, to);
    batch->incident = incident;
    g_queue_push_head(&round->waiting, batch);
    return batch;
}

static void batch_free(void *data)
{
    g_ptr_array_unref(((Batch *)data)->targets);
    g_free(data);
}

static void bad_exit_free(void *data)
{
    BadExit *bad = data;
    g_ptr_array_unref(bad->suspects);
    g_ptr_array_unref(bad->passed);
    g_free(bad->end);
    g_free(bad->output);
    g_free(bad);
}

static void plan_group(Round *round, const GPtrArray *targets)
{
    guint most_tests = (targets->len + round->plan->jobs - 1) / round->plan->jobs, start = 0;
    size_t bytes = 0;
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        size_t size = round->runner->names_in_arguments ? strlen(target->test.id) + 1 : 0;
        bool beside_lone = i > start && (target->alone || ((Target *)targets->pdata[i - 1])->alone);
        bool has_neighbour = i > start && target->neighbourhood &&
                             target->neighbourhood == ((Target *)targets->pdata[i - 1])->neighbourhood;
        bool is_full = i - start >= most_tests && !has_neighbour;
        if (beside_lone || is_full || bytes + size > MOST_ARGUMENT_BYTES) {
            enqueue(round, targets, start, i, NULL);
            start = i;
            bytes = 0;
        }
        bytes += size;
    }
    enqueue(round, targets, start, targets->len, NULL);
}

static void plan_batches(Round *round, const GPtrArray *targets)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < targets->len; i++) {
        Target *target = targets->pdata[i];
        const void *key = NULL;
        if (round->runner->group_of)
            key = round->runner->group_of(round->plan->setup->survey, &target->test);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, (void *)key, group);
        }
        g_ptr_array_add(group, target);
    }
    for (guint i = 0; i < groups->len; i++)
        plan_group(round, groups->pdata[i]);
    g_queue_reverse(&round->waiting);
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

static Incident *add_incident(Round *round, IncidentKind kind, const GPtrArray *suspects, const char *end)
{
    Incident *incident = incident_new(kind, suspects, end);
    g_ptr_array_add(round->incidents, incident);
    return incident;
}

/* A batch that is merely long can time out or fill the memory, so that casts no doubt on a proof. A patch,
 * though, has been tried only if its tests ended in each other's company. */
static Incident *open_incident(Round *round, const GPtrArray *suspects, const Job *job,
                               const BatchReport *report)
{
    bool hit_limit = job->state == JOB_TIMED_OUT || job->state == JOB_OVER_MEMORY;
    if (hit_limit && round->plan->stage != STAGE_TRYING)
        return NULL;
    g_autofree char *end = describe_end(job, report);
    return add_incident(round, INCIDENT_CRASH, suspects, end);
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
    batch_report_keep_settled(report, round->run);
    if (batch->incident)
        batch->incident->is_explained = true;
    if (batch->targets->len == 1)
        return blame(round, batch->targets->pdata[0], job, report, error);
    /* The crash may hide a fault that they left behind. */
    if (died_midway)
        enqueue(round, report->passed, 0, report->passed->len, NULL);
    if (!unfinished->len) {
        const GPtrArray *suspects = died_midway ? missing : batch->targets;
        split(round, suspects, died_midway ? 0 : find_announced(round, job, suspects),
              open_incident(round, suspects, job, report));
        return true;
    }
    enqueue(round, missing, 0, missing->len, NULL);
    /* The tests before it may hold most of the memory. */
    if (unfinished->len == 1 && job->state != JOB_OVER_MEMORY)
        return blame(round, unfinished->pdata[0], job, report, error);
    Incident *incident = open_incident(round, unfinished, job, report);
    for (guint i = 0; i < unfinished->len; i++)
        enqueue(round, unfinished, i, i + 1, incident);
    return true;
}

static void hold_bad_exit(Round *round, const Batch *batch, const Job *job, const BatchReport *report)
{
    g_autoptr(GHashTable) missing = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < report->missing->len; i++)
        g_hash_table_add(missing, report->missing->pdata[i]);
    BadExit *bad = g_new0(BadExit, 1);
    bad->suspects = g_ptr_array_new();
    for (guint i = 0; i < batch->targets->len; i++)
        if (!g_hash_table_contains(missing, batch->targets->pdata[i]))
            g_ptr_array_add(bad->suspects, batch->targets->pdata[i]);
    bad->passed = slice(report->passed, 0, report->passed->len);
    bad->end = job_describe_end(job);
    bad->output = job_output(job);
    bad->state = job->state;
    g_ptr_array_add(round->bad_exits, bad);
}

/* A failure in shared teardown lands on whichever test is last, so it comes again without that test. Halving
 * ends that sooner. */
static void run_passes_again(Round *round, const Batch *batch, const GPtrArray *passed)
{
    guint half = batch->has_passed ? passed->len / 2 : 0;
    Batch *parts[] = {
        enqueue(round, passed, half, passed->len, batch->incident),
        enqueue(round, passed, 0, half, batch->incident),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            parts[i]->has_passed = true;
}

/* Whatever explains a bad exit status may hide another cause, such as a leak in a test that passed. */
static void take_results(Round *round, const Batch *batch, const Job *job, const BatchReport *report)
{
    if (job_exited_well(job)) {
        batch_report_keep_all(report, round->run);
        round->has_exited_well |= report->passed->len > 0;
    } else if (report->has_failure && !round->plan->setup->is_lifted) {
        /* An ordinary run is about the tests in just this company. */
        batch_report_keep_all(report, round->run);
    } else if (report->has_failure) {
        batch_report_keep_settled(report, round->run);
        run_passes_again(round, batch, report->passed);
    } else if (batch_report_excuses_exit(report, job)) {
        batch_report_keep_unexpected(report, round->run);
        run_passes_again(round, batch, report->plainly_passed);
    } else {
        batch_report_keep_settled(report, round->run);
        if (batch->incident)
            batch->incident->is_explained = true;
        if (report->passed->len)
            hold_bad_exit(round, batch, job, report);
    }
}

/* Tests can be missing because the harness stops at a failure. One that is unknown to us may also drop a
 * whole batch over a single test. */
static void take_whole_report(Round *round, const Batch *batch, const Job *job, const BatchReport *report)
{
    take_results(round, batch, job, report);
    if (report->results->extent.broken && !round->run->extent.broken && !job->asked_to_stop_at)
        round->run->extent.broken = g_strdup(report->results->extent.broken);
    if (report->reported)
        enqueue(round, report->missing, 0, report->missing->len, batch->incident);
    else if (!round->runner->banner && report->missing->len > 1)
        split(round, report->missing, G_MAXUINT, batch->incident);
    else
        g_ptr_array_extend(round->missing, report->missing, NULL, NULL);
}

static bool report_is_whole(const Round *round, const Job *job, const BatchReport *report)
{
    if (report->unreadable || report->unfinished->len)
        return false;
    /* A harness that hangs or crashes after its whole report has exited badly. */
    if (job->state == JOB_TIMED_OUT)
        return !report->missing->len;
    if (job->state == JOB_CRASHED)
        return !report->missing->len && report->passed->len;
    /* When a googletest program crashes, lit reports its shard in place of its tests. */
    bool lost_its_tests = round->runner->group_of && !report->reported && report->has_other_failure;
    return job->state == JOB_EXITED && !lost_its_tests;
}

static bool finish(Round *round, const Batch *batch, Job **job, GError **error)
{
    g_auto(BatchReport) report = {0};
    if (!batch_report_read(round->project, *job, &report, error))
        return false;
    JobState state = (*job)->state;
    bool has_results = report.reported || report.unfinished->len;
    bool is_whole = report_is_whole(round, *job, &report);
    bool got_to_tests = has_results || (round->runner->banner ? (*job)->has_started : state != JOB_EXITED);
    round->has_run_tests |= got_to_tests;
    bool ok = true;
    if (state == JOB_STOPPED)
        batch_report_keep_settled(&report, round->run);
    else if (is_whole)
        take_whole_report(round, batch, *job, &report);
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
    for (guint i = 0; i < round->bad_exits->len; i++)
        left += ((BadExit *)round->bad_exits->pdata[i])->suspects->len;
    for (guint i = 0; i < round->jobs->len; i++) {
        const Job *job = round->jobs->pdata[i];
        left += job->launch->targets->len - MIN(job->launch->targets->len, MAX(job->steps, 1) - 1);
    }
    const RoundPlan *plan = round->plan;
    TestProgress progress = {
        .stage = plan->stage, .round = plan->number, .done = total - MIN(left, total), .total = total};
    runner_setup_show(plan->setup, &progress);
}

static bool must_stop(const Round *round)
{
    return runner_setup_must_stop(round->plan->setup);
}

static Job *start_job(const Round *round, const Batch *batch, GError **error)
{
    g_autoptr(Job) waiting = g_steal_pointer(round->plan->waiting_job);
    if (!waiting)
        return job_start(round->plan->setup, batch->targets, error);
    return job_resume(waiting, batch->targets, error) ? g_steal_pointer(&waiting) : NULL;
}

static bool run_batches(Round *round, guint total, GError **error)
{
    for (;;) {
        bool stop = must_stop(round) || (!round->has_run_tests && round->silent_tries >= MOST_SILENT_TRIES);
        while (!stop && round->jobs->len < round->plan->jobs && round->waiting.length) {
            Batch *batch = g_queue_pop_head(&round->waiting);
            g_ptr_array_add(round->batches, batch);
            Job *job = start_job(round, batch, error);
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

static bool find_baseline(Round *round, GError **error)
{
    const RoundPlan *plan = round->plan;
    const BadExit *first = round->bad_exits->pdata[0];
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    for (guint i = 0; i < round->bad_exits->len; i++)
        g_ptr_array_extend(suspects, ((BadExit *)round->bad_exits->pdata[i])->passed, NULL, NULL);
    BaselineQuestion question = {
        .setup = plan->setup,
        .end = first->end,
        .unmasked = plan->unmasked,
        .suspects = suspects,
        .has_exited_well = round->has_exited_well,
    };
    if (!baseline_find(round->project, &question, round->run, plan->baseline, error))
        return false;
    if (*plan->baseline == BASELINE_EXITS_WELL || must_stop(round))
        return true;
    output_quote_end(first->output, round->project->notes);
    const char *advice = round->runner->exit_advice;
    project_note(
        round->project,
        "the runner %s with no failure in its report, and exits badly whatever it is asked to run, so "
        "its passes do not count; make `verify.command` exit 0 when the tests that it ran passed%s%s",
        first->end, advice ? ": " : "", text_or(advice, ""));
    return true;
}

static bool narrow_bad_exit(Round *round, const BadExit *bad, GError **error)
{
    if (bad->suspects->len > 1) {
        Incident *incident = add_incident(round, INCIDENT_BAD_EXIT, bad->suspects, bad->end);
        split(round, bad->suspects, G_MAXUINT, incident);
        return true;
    }
    g_autofree char *message = g_strdup_printf("the runner %s after the test passed", bad->end);
    Result result = {
        .test = ((Target *)bad->suspects->pdata[0])->test,
        .outcome = OUTCOME_ERROR,
        .marks = bad->state == JOB_EXITED ? 0 : MARK_CRASH,
        .duration = -1,
        .message = message,
        .text = bad->output,
    };
    return result_rows_append(round->project, NULL, &result, round->run->rows, error);
}

/* Bad exits wait until no batch is running, as finding the baseline would leave those unattended. */
static bool run_and_narrow(Round *round, guint total, GError **error)
{
    const Baseline *baseline = round->plan->baseline;
    while (run_batches(round, total, error)) {
        if (!round->bad_exits->len || must_stop(round))
            return true;
        if (*baseline == BASELINE_UNKNOWN && !find_baseline(round, error))
            return false;
        if (*baseline == BASELINE_EXITS_BADLY || must_stop(round))
            return true;
        for (guint i = 0; i < round->bad_exits->len; i++)
            if (!narrow_bad_exit(round, round->bad_exits->pdata[i], error))
                return false;
        g_ptr_array_set_size(round->bad_exits, 0);
    }
    return false;
}

bool round_fail_to_start(Project *project, const Job *job, const char *detail, GError **error)
{
    g_autofree char *output = job_output(job), *end = job_describe_end(job);
    output_quote_end(output, project->notes);
    error_set(error, "the runner '%s' ran no test: it %s%s%s", (char *)job->launch->plan.words->pdata[0], end,
              detail ? "; " : "", text_or(detail, ""));
    error_mark_failed_start(error);
    return false;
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
            incident_doubt_suspects(round->incidents->pdata[i], round->project, round->run);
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
    g_autoptr(GPtrArray) incidents = g_ptr_array_new_with_free_func((GDestroyNotify)incident_free);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GPtrArray) bad_exits = g_ptr_array_new_with_free_func(bad_exit_free);
    Round round = {
        .project = project,
        .plan = plan,
        .runner = runner_of(plan->setup->settings),
        .run = run,
        .batches = batches,
        .jobs = jobs,
        .incidents = incidents,
        .missing = missing,
        .bad_exits = bad_exits,
    };
    plan_batches(&round, targets);
    bool ok = run_and_narrow(&round, targets->len, error) && conclude(&round, error);
    g_ptr_array_set_size(jobs, 0);
    children_sweep();
    g_queue_clear_full(&round.waiting, batch_free);
    g_clear_pointer(&round.failed_start, job_free);
    g_free(round.start_fault);
    return ok;
}
