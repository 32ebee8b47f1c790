/* Gives a temporary repository the settings with which the user's own reaches a remote. */
#pragma once

#include "vcs/git_command.h"

/* Each is "key\nvalue", or only the key, in the order in which git reads them. */
GPtrArray *git_settings_read(const GitCommand *git, GError **error);
/* The first value, or NULL. */
const char *git_settings_find(const GPtrArray *settings, const char *key);
/* Adds those of `settings` that concern credentials and transport, and that `git` lacks. The remote or URL
 * `place` becomes the remote `alias`. They go into the environment, which other users cannot read. */
bool git_settings_carry_over(const GPtrArray *settings, const char *place, const char *alias, GitCommand *git,
                             GError **error);
