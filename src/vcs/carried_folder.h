/* Files that were created or deleted in the work tree, carried over to HEAD and the index. There may be
 * thousands, so git is asked about each folder, and not about each file. */
#pragma once

#include "vcs/carried_edit.h"

/* Adds a CarriedEdit for each of `edits` that lacks one of its texts. Fails if such a file has a conflict. */
bool carried_folder_add(const GitCommand *git, const char *head, const Replacement *edits, guint count,
                        GPtrArray *carried, GError **error);
