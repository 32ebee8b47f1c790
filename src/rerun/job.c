#include "rerun/job.h"

#include "base/keeper.h"
#include "base/platform.h"
#include "base/size.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_KEPT = 16 * 1024, LINE_KEPT = 2 * TEST_MOST_BYTES, BLOCKS_A_TURN = 16, CHATTER_ALLOWANCE = 10 };
enum { STOP_GRACE_SECONDS = 2, OUTPUT_LINES_SHOWN = 30, WEIGHING_INTERVAL_MS = 40 };

static Job *start(const RunnerSetup *setup, const GPtrArray *targets, bool (*prepare)(Launch *, GError **),
                  GError **error)
{
    g_autoptr(Launch) launch = launch_new(setup, targets, error);
    if (!launch || !prepare(launch, error))
        return NULL;
    g_autoptr(Job) job = g_new0(Job, 1);
    job->launch = g_steal_pointer(&launch);
    job->output = g_string_new(NULL);
    job->open_line = g_string_new(NULL);
    job->started_at = g_get_monotonic_time();
    job->progressed_at = job->started_at;
    return child_start(&job->launch->plan, &job->child, error) ? g_steal_pointer(&job) : NULL;
}

Job *job_start(const RunnerSetup *setup, const GPtrArray *targets, GError **error)
{
    return start(setup, targets, runner_of(setup->settings)->prepare, error);
}

Job *job_start_survey(const RunnerSetup *setup, GError **error)
{
    return start(setup, NULL, runner_of(setup->settings)->prepare_survey, error);
}

void job_free(Job *job)
{
    child_clear(&job->child);
    launch_free(job->launch);
    g_string_free(job->output, TRUE);
    g_string_free(job->open_line, TRUE);
    g_free(job->last_step);
    g_free(job);
}

static void scan_lines(Job *job, const Runner *runner, const char *block, size_t length)
{
    GString *text = g_string_append_len(job->open_line, block, (gssize)length);
    char *line = text->str;
    char *text_end = text->str + text->len;
    for (;;) {
        char *end = memchr(line, '\n', (size_t)(text_end - line));
        if (!end)
            break;
        *end = '\0';
        job->has_started |= strstr(line, runner->banner) != NULL;
        if (strstr(line, runner->step)) {
            job->steps++;
            job->progressed_at = g_get_monotonic_time();
            g_free(job->last_step);
            job->last_step = g_strdup(line);
        }
        line = end + 1;
    }
    text_keep_end(text, MIN((size_t)(text_end - line), LINE_KEPT));
}

static void read_output(Job *job, const Runner *runner)
{
    size_t before = job->output->len;
    for (int block = 0; block < BLOCKS_A_TURN; block++)
        if (!child_read(&job->child, job->output))
            break;
    if (runner->step && !runner->steps_in_report)
        scan_lines(job, runner, job->output->str + before, job->output->len - before);
    /* With a known sign of progress, other output does not count: a test can hang and go on printing. */
    if (job->output->len > before && !(job->steps && runner->step))
        job->progressed_at = g_get_monotonic_time();
    text_keep_end(job->output, OUTPUT_KEPT);
}

static void scan_report(Job *job, const Runner *runner)
{
    int fd = open(job->launch->report, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    char block[64 * 1024];
    ssize_t count;
    while ((count = pread(fd, block, sizeof block, job->report_size)) > 0) {
        scan_lines(job, runner, block, (size_t)count);
        job->report_size += count;
    }
    close(fd);
}

static void read_report(Job *job, const Runner *runner)
{
    struct stat status;
    if (stat(job->launch->report, &status) != 0 || status.st_size <= job->report_size)
        return;
    job->progressed_at = g_get_monotonic_time();
    if (runner->steps_in_report)
        scan_report(job, runner);
    job->report_size = MAX(job->report_size, status.st_size);
}

static bool has_stalled(const Job *job, const Runner *runner)
{
    double allowed = job->launch->setup->timeout * G_USEC_PER_SEC;
    /* A runner that keeps time itself may spend that long on the subject, and again on the reference. */
    if (runner->keeps_time)
        allowed *= 4;
    guint tests = job->launch->targets ? job->launch->targets->len : 1;
    gint64 now = g_get_monotonic_time();
    /* The second bound ends a hang whose chatter looks like progress. */
    return (double)(now - job->progressed_at) > allowed ||
           (double)(now - job->started_at) > allowed * (tests + CHATTER_ALLOWANCE);
}

static bool is_over_memory(Job *job)
{
    guint64 cap = job->launch->setup->memory;
    gint64 now = g_get_monotonic_time();
    if (!cap || now - job->weighed_at < WEIGHING_INTERVAL_MS * G_TIME_SPAN_MILLISECOND)
        return false;
    job->weighed_at = now;
    return platform_tree_exceeds_memory(job->child.pid, cap);
}

/* Its passes count only if it exits well. */
static bool may_finish_test(Job *job, const Runner *runner)
{
    if (!runner->has_plugin || !job->has_started)
        return false;
    if (!job->asked_to_stop_at) {
        job->asked_to_stop_at = g_get_monotonic_time();
        scratch_write(job->launch->scratch, STOP_FILE_NAME, "", NULL);
    }
    return g_get_monotonic_time() - job->asked_to_stop_at < STOP_GRACE_SECONDS * G_TIME_SPAN_SECOND;
}

static void advance(Job *job, bool stop)
{
    const Runner *runner = runner_of(job->launch->setup->settings);
    bool has_ended = child_has_ended(&job->child);
    read_output(job, runner);
    read_report(job, runner);
    if (has_ended)
        job->state = child_died_of_signal(&job->child) ? JOB_CRASHED : JOB_EXITED;
    else if (stop && !may_finish_test(job, runner))
        job->state = JOB_STOPPED;
    else if (has_stalled(job, runner))
        job->state = JOB_TIMED_OUT;
    else if (is_over_memory(job))
        job->state = JOB_OVER_MEMORY;
    /* What holds the memory may have left the child's group. */
    if (job->state == JOB_OVER_MEMORY)
        keeper_kill_all(job->child.pid);
    /* Whatever stops this program may have reached the child first. */
    if (stop && job->state == JOB_CRASHED)
        job->state = JOB_STOPPED;
    if (job->state != JOB_RUNNING)
        child_kill(&job->child);
}

void jobs_advance(Job *const *jobs, guint count, bool stop)
{
    g_autofree Child **children = g_new(Child *, count);
    for (guint i = 0; i < count; i++)
        children[i] = &jobs[i]->child;
    child_await_any(children, count);
    for (guint i = 0; i < count; i++)
        advance(jobs[i], stop || runner_setup_must_stop(jobs[i]->launch->setup));
}

Job *job_await(Job *job)
{
    while (job && job->state == JOB_RUNNING)
        jobs_advance(&job, 1, false);
    return job;
}

Job *job_await_list(Job *job)
{
    while (job && job->state == JOB_RUNNING) {
        const Launch *launch = job->launch;
        if (launch->list && launch->setup->waits_after_listing &&
            g_file_test(launch->list, G_FILE_TEST_EXISTS))
            break;
        runner_setup_show(launch->setup, &(TestProgress){.stage = STAGE_LISTING});
        jobs_advance(&job, 1, false);
    }
    return job;
}

bool job_resume(Job *job, const GPtrArray *targets, GError **error)
{
    job->launch->targets = targets;
    job->started_at = g_get_monotonic_time();
    job->progressed_at = job->started_at;
    g_autofree char *path = launch_write_tests(job->launch, runner_test_id, error);
    return path != NULL;
}

bool job_exited_with(const Job *job, int status)
{
    return job->state == JOB_EXITED && WEXITSTATUS(job->child.status) == status;
}

char *job_describe_end(const Job *job)
{
    g_autofree char *end = child_describe_end(&job->child);
    if (job->state == JOB_TIMED_OUT)
        return g_strdup_printf("timed out after %g seconds without progress", job->launch->setup->timeout);
    if (job->state == JOB_OVER_MEMORY) {
        g_autofree char *cap = size_describe(job->launch->setup->memory);
        return g_strdup_printf("went over the memory cap of %s (--memory)", cap);
    }
    if (job->state == JOB_CRASHED)
        return g_strdup_printf("crashed with %s", end);
    return g_strdup_printf("ended with %s", end);
}

char *job_output(const Job *job)
{
    return g_utf8_make_valid(job->output->str, (gssize)job->output->len);
}

void output_quote_end(const char *output, GPtrArray *notes)
{
    g_auto(GStrv) lines = text_lines(output);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, OUTPUT_LINES_SHOWN); i < count; i++)
        g_ptr_array_add(notes, g_strconcat("| ", lines[i], NULL));
}
