/* Commits some edits alone, with the git program, so that the user's hooks and signing apply. What else is
 * staged stays staged, and what else is changed stays uncommitted, even in the same file. */
#pragma once

#include "base/replace.h"

/* `top` is that of the checkout. `paths` start there, and end with NULL. */
bool partial_commit_check(const char *top, const char *const *paths, GError **error);
/* Each path starts at `top`, and the texts are as the work tree has them, which is not touched. `short_id` is
 * set if a commit was made, even if it then fails as that is not the commit that was meant. */
bool partial_commit(const char *top, const Replacement *edits, guint count, const char *message,
                    char **short_id, GError **error);
