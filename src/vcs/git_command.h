/* Runs the git program so that it does only what it is told: it fetches nothing, refreshes no index, and
 * starts no hook or file system monitor. Commands that read the work tree need git_command_disable_filters()
 * too. */
#pragma once

#include "base/scratch.h"

typedef struct {
    char *folder;
    char **environment;
    GPtrArray *prefix; /* the program and its settings */
    Scratch *diverted; /* may be NULL */
} GitCommand;

/* This process's, less the variables by which git names a repository. */
char **git_environment_without_repository(void);

/* With a NULL folder it keeps the variables by which git names its repository to a hook. */
GitCommand *git_command_new(const char *folder, GError **error);
/* For the few commands that are meant to use the network. */
GitCommand *git_command_new_online(const char *folder, GError **error);
GitCommand *git_command_copy(const GitCommand *git);
void git_command_free(GitCommand *git);

void git_command_set_variable(GitCommand *git, const char *name, const char *value);
/* `setting` is "key=value". */
void git_command_configure(GitCommand *git, const char *setting);
bool git_command_disable_filters(GitCommand *git);
/* Sends new objects to a temporary folder, which lasts as long as `git`. `objects` is the repository's
 * folder. */
void git_command_divert_objects(GitCommand *git, const char *objects);

/* `arguments` end with NULL, and `input` may be NULL. Gives the output, or NULL and git's complaint. */
GString *git_command_run(const GitCommand *git, const char *const *arguments, const GString *input,
                         GError **error);
/* The same, but all that git says on standard error goes to `complaint`. */
GString *git_command_capture(const GitCommand *git, const char *const *arguments, const GString *input,
                             GString *complaint);
/* As git_command_run(), for output in which a zero byte ends each field. */
GPtrArray *git_command_run_fields(const GitCommand *git, const char *const *arguments, const GString *input,
                                  GError **error);
/* The same without the last line end. */
char *git_command_run_line(const GitCommand *git, const char *const *arguments, const GString *input,
                           GError **error);

/* Gives a socket to the input and output of a command that keeps running, or -1. */
int git_command_start(const GitCommand *git, const char *const *arguments, GPid *pid);
/* Gives its status, as from waitpid(). */
int git_command_wait(GPid pid);

#define GIT_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitCommand, git_command_free)
