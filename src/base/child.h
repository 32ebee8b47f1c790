/* A child process in a process group of its own, so that all it starts can be ended with it. No shell is
 * used. Nothing that it starts outlives this program: see keeper.h. */
#pragma once

#include "base/error.h"

typedef struct {
    GPtrArray *words;
    char **environment;
    const char *folder;
    const char *stdout_path; /* NULL sends standard output to the pipe, with standard error */
    bool takes_input;        /* else its standard input is empty */
} ChildPlan;

typedef struct {
    GPid pid;   /* of its keeper, which passes SIGTERM on; 0 once the child has ended */
    int report; /* a pipe from the keeper, while there is a pid */
    int input;  /* -1 unless it takes input */
    int output; /* a pipe that does not block; -1 at its end */
    int status; /* as from waitpid() */
} Child;

bool child_start(const ChildPlan *plan, Child *child, GError **error);
/* Appends the next block that it has written. Returns whether there was one. */
bool child_read(Child *child, GString *text);
/* If it has exited, ends the rest of its group and sets `status`. */
bool child_has_ended(Child *child);
/* Ends its group at once. */
void child_kill(Child *child);
/* Kills it, and closes the pipes. */
void child_clear(Child *child);
/* Waits a moment for one of them to write or end. */
void child_await_any(Child *const *children, guint count);
bool child_died_of_signal(const Child *child);
/* "exit status 3", or "signal 11 (Segmentation fault)". */
char *child_describe_end(const Child *child);

/* From here on SIGINT, SIGTERM and SIGHUP are only noted, and processes that leave their group are tracked.
 */
void children_supervise(void);
/* The signal that asked this program to stop, or 0. */
int children_stop_signal(void);
/* The keepers of later children have this file open until all that those started is gone. -1 for none. */
void children_hold(int fd);
/* Ends every descendant that is left. */
void children_sweep(void);
