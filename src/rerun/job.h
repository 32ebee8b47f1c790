/* A harness that is running: what it has printed, how far it is, and whether it has stalled. */
#pragma once

#include "rerun/runner_table.h"

typedef enum { JOB_RUNNING, JOB_EXITED, JOB_CRASHED, JOB_TIMED_OUT, JOB_OVER_MEMORY, JOB_STOPPED } JobState;

typedef struct {
    Launch *launch;
    Child child;
    JobState state;
    GString *output; /* only the end of it */
    bool has_started;
    guint steps;
    char *last_step;

    GString *open_line;
    off_t report_size;
    gint64 started_at, progressed_at, weighed_at;
    gint64 asked_to_stop_at; /* or 0 */
} Job;

/* `targets` is NULL to list the tests. */
Job *job_start(const RunnerSetup *setup, const GPtrArray *targets, GError **error);
Job *job_start_survey(const RunnerSetup *setup, GError **error);
void job_free(Job *job);
/* Waits a moment, and brings each job up to date. With `stop`, ends them, though one that can stop between
 * tests gets a few seconds for that. */
void jobs_advance(Job *const *jobs, guint count, bool stop);
/* Gives the job back once it has ended. It may be NULL. */
Job *job_await(Job *job);
/* Waits for a job that lists. Under `waits_after_listing`, one with the plugin is then still running. */
Job *job_await_list(Job *job);
/* Tells such a job which tests to run. */
bool job_resume(Job *job, const GPtrArray *targets, GError **error);
bool job_exited_with(const Job *job, int status);
/* "the runner died of signal 11 (Segmentation fault)" */
char *job_describe_end(const Job *job);
/* Valid UTF-8. */
char *job_output(const Job *job);
/* Adds the last lines of a program's output to the notes. */
void output_quote_end(const char *output, GPtrArray *notes);

static inline bool job_exited_well(const Job *job)
{
    return job_exited_with(job, 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
