/* Talks to a git remote with the user's own credentials, but from an empty temporary repository. So nothing
 * in the user's repository can change, and it does not matter if that is shallow, partial or a mirror. */
#pragma once

#include "vcs/git_command.h"

/* What the remote is called in the arguments of courier_run(). */
#define COURIER_REMOTE "unskip-history"

typedef struct Courier Courier;

/* `place` is the name of a remote of the checkout around `folder`, or a URL. */
Courier *courier_new(const char *folder, const char *place, GError **error);
void courier_free(Courier *courier);
/* It may hold a password. */
const char *courier_url(const Courier *courier);

/* The lines of `git ls-remote`. This alone needs no temporary repository. */
GString *courier_list_refs(Courier *courier, GError **error);
/* git in the temporary repository, which is made on the first call. Call it after courier_list_refs(). */
const GitCommand *courier_git(Courier *courier, GError **error);
/* Runs a command that uses the network. An error has all that git and the server said about the cause. */
bool courier_run(Courier *courier, const char *const *arguments, const GString *input, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Courier, courier_free)
