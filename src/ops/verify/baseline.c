#include "ops/verify/baseline.h"

#include "ops/verify/batch_report.h"

/* With fewer suspects than ENOUGH_SUSPECTS, it is no surprise if each is at fault. */
enum { MOST_TRIES = 5, ENOUGH_SUSPECTS = 3 };

typedef struct {
    bool has_exited_well;
    guint bad_count;
} Exits;

/* Runs a few of the tests, each alone, until one passes and the runner exits well. `run` may be NULL. */
static bool try_alone(Project *project, const RunnerSetup *setup, const GPtrArray *tests, Run *run,
                      Exits *exits, GError **error)
{
    guint tries = MIN(tests->len, MOST_TRIES);
    for (guint i = 0; i < tries && !exits->has_exited_well && !runner_setup_must_stop(setup); i++) {
        g_autoptr(GPtrArray) batch = g_ptr_array_new();
        /* Neighbours often share a fixture, and with it a fault. */
        g_ptr_array_add(batch, tests->pdata[i * (tests->len - 1) / MAX(tries - 1, 1)]);
        g_autoptr(Job) job = job_await(job_start(setup, batch, error));
        g_auto(BatchReport) report = {0};
        if (!job || !batch_report_read(project, job, &report, error))
            return false;
        if (run)
            batch_report_keep_settled(&report, run);
        if (report.passed->len && (job_exited_well(job) || batch_report_excuses_exit(&report, job)))
            exits->has_exited_well = true;
        else if (report.passed->len)
            exits->bad_count++;
    }
    return true;
}

static bool try_no_test(const BaselineQuestion *question, Exits *exits, GError **error)
{
    if (!runner_of(question->setup->settings)->can_run_no_test)
        return true;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(Job) job = job_await(job_start(question->setup, none, error));
    if (!job)
        return false;
    g_autofree char *end = job_describe_end(job);
    exits->has_exited_well = job_exited_well(job);
    exits->bad_count = g_str_equal(end, question->end);
    return true;
}

bool baseline_find(Project *project, const BaselineQuestion *question, Run *run, Baseline *baseline,
                   GError **error)
{
    *baseline = BASELINE_EXITS_BADLY;
    /* This comes first: one batch may meet a coverage threshold that another misses. */
    Exits empty = {0};
    if (!try_no_test(question, &empty, error))
        return false;
    if (empty.bad_count)
        return true;
    /* A run of no test leaves out the set-up that all tests share, so its good exit is not enough. */
    Exits suspects = {.has_exited_well = question->has_exited_well};
    if (!try_alone(project, question->setup, question->suspects, run, &suspects, error))
        return false;
    Exits unmasked = {.has_exited_well = suspects.has_exited_well};
    if (!try_alone(project, question->setup, question->unmasked, NULL, &unmasked, error))
        return false;
    bool few_are_bad = !unmasked.bad_count && suspects.bad_count < ENOUGH_SUSPECTS;
    if (unmasked.has_exited_well || (empty.has_exited_well && few_are_bad))
        *baseline = BASELINE_EXITS_WELL;
    return true;
}
