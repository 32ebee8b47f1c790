#include "base/keeper.h"

#include "base/platform.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define KILL_CHILD SIGUSR1
#define KILL_ALL SIGUSR2

enum { REPORT_FD, HELD_FD, FIRST_CLOSED_FD };
enum { CANNOT_START = 127 };

void keeper_kill_child(pid_t keeper)
{
    kill(keeper, KILL_CHILD);
}

void keeper_kill_all(pid_t keeper)
{
    kill(keeper, KILL_ALL);
}

void descendants_kill(void)
{
    /* The children of each one that dies become those of this process. */
    while (platform_kill_children()) {
        waitpid(-1, NULL, 0);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
}

/* The child is not reaped before its group is killed, so that its number cannot be another's. */
static void end_child(pid_t *child)
{
    if (!*child)
        return;
    kill(-*child, SIGKILL);
    kill(*child, SIGKILL);
    int status = 0;
    waitpid(*child, &status, 0);
    G_GNUC_UNUSED ssize_t sent = write(REPORT_FD, &status, sizeof status);
    *child = 0;
}

/* Returns whether a descendant is left. */
static bool reap(pid_t *child)
{
    for (;;) {
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0)
            return false;
        if (!ended.si_pid)
            return true;
        if (ended.si_pid == *child)
            end_child(child);
        else
            waitpid(ended.si_pid, NULL, 0);
    }
}

static void pass_on(const siginfo_t *received, pid_t program, pid_t child)
{
    if (received->si_pid != program && getppid() == program)
        kill(program, received->si_signo);
    else if (child)
        kill(child, received->si_signo);
}

static void keep(pid_t program, pid_t child, const sigset_t *signals)
{
    while (reap(&child) && getppid() == program) {
        siginfo_t received;
        int number = platform_await_signal(signals, &received);
        if (number == KILL_ALL)
            break;
        if (number == KILL_CHILD)
            end_child(&child);
        else if (number == SIGINT || number == SIGTERM || number == SIGHUP)
            pass_on(&received, program, child);
    }
    end_child(&child);
    descendants_kill();
}

/* Pipes must end when the child does, and locks when the program does. */
static void close_other_files(const KeeperPlan *plan)
{
    int held = fcntl(plan->held, F_DUPFD, FIRST_CLOSED_FD);
    dup2(plan->report, REPORT_FD);
    close(HELD_FD);
    if (held >= 0)
        dup2(held, HELD_FD);
    platform_close_files_from(FIRST_CLOSED_FD);
}

static void become_child(pid_t keeper, const sigset_t *mask)
{
    setpgid(0, 0);
    platform_signal_at_parents_death(SIGKILL);
    if (getppid() != keeper)
        _exit(CANNOT_START);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

void keeper_split_off(const KeeperPlan *plan)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    signal(SIGCHLD, SIG_DFL);
    /* What kills the program by its group or by its name must miss the keeper. */
    setpgid(0, 0);
    platform_name_process("test-keeper");
    platform_adopt_orphans();
    platform_signal_at_parents_death(KILL_ALL);
    pid_t keeper = getpid();
    pid_t child = fork();
    if (child < 0) {
        perror("unskip: cannot start a process");
        _exit(CANNOT_START);
    }
    if (child == 0) {
        become_child(keeper, &before);
        return;
    }
    setpgid(child, child);
    close_other_files(plan);
    keep(plan->program, child, &all);
    _exit(EXIT_SUCCESS);
}
