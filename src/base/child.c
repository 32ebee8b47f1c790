#include "base/child.h"

#include "base/keeper.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 50, EXIT_TICK_MS = 2, SHELL_SIGNAL_BASE = 128 };

static volatile sig_atomic_t stop_signal;

static int held_fd = -1;
/* Of pid_t: the keepers of children that have ended, which stay while those have descendants. */
static GArray *lingering;

static void split_off_keeper(void *plan)
{
    keeper_split_off(plan);
}

static void reap_lingering(int options)
{
    for (guint i = lingering ? lingering->len : 0; i > 0; i--)
        if (TEMP_FAILURE_RETRY(waitpid(g_array_index(lingering, pid_t, i - 1), NULL, options)) != 0)
            g_array_remove_index_fast(lingering, i - 1);
}

static bool spawn(const ChildPlan *plan, const KeeperPlan *keeper, Child *child, GError **error)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return false;
    child->output = ends[0];
    g_unix_set_fd_nonblocking(child->output, TRUE, NULL);
    int out;
    if (plan->stdout_path)
        out = open(plan->stdout_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    else
        out = dup(ends[1]);
    g_autofree const char **argv = g_new0(const char *, plan->words->len + 1);
    memcpy(argv, plan->words->pdata, plan->words->len * sizeof *argv);
    g_autoptr(GError) fault = NULL;
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_CLOEXEC_PIPES;
    if (out < 0)
        error_set(&fault, "cannot open its output: %s", g_strerror(errno));
    else
        g_spawn_async_with_pipes_and_fds(plan->folder, argv, (const char *const *)plan->environment, flags,
                                         split_off_keeper, (void *)keeper, -1, out, ends[1], NULL, NULL, 0,
                                         &child->pid, plan->takes_input ? &child->input : NULL, NULL, NULL,
                                         &fault);
    close(ends[1]);
    if (out >= 0)
        close(out);
    if (fault)
        return fail(error, "cannot start '%s': %s", argv[0], fault->message);
    return true;
}

bool child_start(const ChildPlan *plan, Child *child, GError **error)
{
    reap_lingering(WNOHANG);
    *child = (Child){.input = -1, .output = -1};
    int report[2];
    if (!g_unix_open_pipe(report, FD_CLOEXEC, error))
        return false;
    KeeperPlan keeper = {.program = getpid(), .report = report[1], .held = held_fd};
    bool ok = spawn(plan, &keeper, child, error);
    close(report[1]);
    if (ok)
        child->report = report[0];
    else
        close(report[0]);
    return ok;
}

static void close_pipe(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool child_read(Child *child, GString *text)
{
    if (child->output < 0)
        return false;
    char block[64 * 1024];
    ssize_t count = read(child->output, block, sizeof block);
    if (count > 0)
        g_string_append_len(text, block, count);
    else if (count == 0 || (errno != EAGAIN && errno != EINTR))
        close_pipe(&child->output);
    return count > 0;
}

static void await_report(Child *child)
{
    if (!lingering)
        lingering = g_array_new(FALSE, FALSE, sizeof(pid_t));
    if (TEMP_FAILURE_RETRY(read(child->report, &child->status, sizeof child->status)) > 0)
        g_array_append_val(lingering, child->pid);
    else /* The keeper was killed, and the child with it. */
        TEMP_FAILURE_RETRY(waitpid(child->pid, &child->status, 0));
    close_pipe(&child->report);
    child->pid = 0;
}

void child_kill(Child *child)
{
    if (child_has_ended(child))
        return;
    keeper_kill_child(child->pid);
    await_report(child);
}

bool child_has_ended(Child *child)
{
    struct pollfd report = {.fd = child->report, .events = POLLIN};
    if (child->pid && poll(&report, 1, 0) > 0)
        await_report(child);
    return !child->pid;
}

void child_clear(Child *child)
{
    child_kill(child);
    close_pipe(&child->input);
    close_pipe(&child->output);
}

void child_await_any(Child *const *children, guint count)
{
    g_autoptr(GArray) pipes = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    int wait_ms = TICK_MS;
    for (guint i = 0; i < count; i++) {
        g_array_append_vals(pipes, &(struct pollfd){.fd = children[i]->output, .events = POLLIN}, 1);
        if (children[i]->pid)
            g_array_append_vals(pipes, &(struct pollfd){.fd = children[i]->report, .events = POLLIN}, 1);
        else
            wait_ms = EXIT_TICK_MS;
    }
    poll((struct pollfd *)pipes->data, pipes->len, wait_ms);
}

bool child_died_of_signal(const Child *child)
{
    int status = child->status;
    /* A wrapper script reports its child's signal as an exit status. */
    int passed_on = WIFEXITED(status) ? WEXITSTATUS(status) - SHELL_SIGNAL_BASE : 0;
    return WIFSIGNALED(status) || passed_on == SIGSEGV || passed_on == SIGABRT || passed_on == SIGKILL ||
           passed_on == SIGBUS || passed_on == SIGILL || passed_on == SIGFPE;
}

char *child_describe_end(const Child *child)
{
    if (WIFSIGNALED(child->status))
        return g_strdup_printf("signal %d (%s)", WTERMSIG(child->status),
                               g_strsignal(WTERMSIG(child->status)));
    return g_strdup_printf("exit status %d", WEXITSTATUS(child->status));
}

static void note_stop(int number)
{
    stop_signal = number;
}

void children_supervise(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++) {
        struct sigaction before;
        /* A signal that is ignored, as under nohup, stays ignored. */
        if (sigaction(stops[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(stops[i], &(struct sigaction){.sa_handler = note_stop, .sa_flags = SA_RESTART}, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    platform_adopt_orphans();
}

int children_stop_signal(void)
{
    return stop_signal;
}

void children_hold(int fd)
{
    held_fd = fd;
}

void children_sweep(void)
{
    for (guint i = 0; lingering && i < lingering->len; i++)
        keeper_kill_all(g_array_index(lingering, pid_t, i));
    reap_lingering(0);
    descendants_kill();
}
