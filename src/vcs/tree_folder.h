/* A folder of small files, as a tree and the changes that are staged over it have it. */
#pragma once

#include "vcs/file_state.h"
#include "vcs/vcs.h"

/* Gives the text of base/folder_text.h, or NULL if this clone lacks a part of it. `path` starts at the top of
 * the checkout, and `staged` is an array of FileState. */
char *tree_folder_read(Vcs *vcs, const ObjectId *tree, const GArray *staged, const char *path);
