/* Reads git's trees, and computes the ids of trees that do not exist yet. */
#pragma once

#include "model/match/truth.h"
#include "vcs/file_state.h"
#include "vcs/vcs.h"

/* The FileState of each name in one folder, sorted. An empty id gives none. NULL if git lacks the tree. */
GArray *tree_list(Vcs *vcs, const ObjectId *tree);
/* Fills in the mode and the id of the file at `path`. A folder is no file. It is unknown if git lacks a tree
 * on the way, or if the way leads into a submodule. */
Truth tree_find(Vcs *vcs, const ObjectId *tree, const char *path, FileState *file);
/* The same for a folder, whose id stays empty if there is none. */
Truth tree_find_folder(Vcs *vcs, const ObjectId *tree, const char *path, ObjectId *folder);
/* Adds the later FileState of each file that differs. False if git lacks a tree. */
bool tree_diff(Vcs *vcs, const ObjectId *before, const ObjectId *after, GArray *changed);
/* The id of `tree` with these sorted FileState put in. Nothing is written. False if git lacks a tree. */
bool tree_compute_id(Vcs *vcs, const ObjectId *tree, const GArray *changed, ObjectId *result);
