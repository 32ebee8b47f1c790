/* Writing edits and committing just those. */
#pragma once

#include "ops/edit/proposal.h"

/* Finds what would stop a commit, before hours are spent on the edits. `paths` are the files that may be
 * edited, and may be NULL. */
bool commit_check_possible(Project *project, const GPtrArray *paths, GError **error);
/* Writes the rewrites of a Proposal, and commits them with the user's hooks and signing. Other changes stay
 * as they are, staged or not. If there can be no commit the files stay written; the error tells which it is.
 * Without rewrites it does nothing, and `short_id` is NULL. */
bool commit_rewrites(Project *project, const GArray *rewrites, const char *message, char **short_id,
                     GError **error);
