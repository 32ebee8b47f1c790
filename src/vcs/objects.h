/* Commits and trees, by their ids. Nothing here fetches what a shallow or partial clone lacks. */
#pragma once

#include "model/history/code.h"
#include "model/match/truth.h"
#include "vcs/vcs.h"

typedef struct {
    ObjectId tree;
    gint64 at;        /* the committer's time, in seconds */
    GArray *parents;  /* of ObjectId; none at the edge of a shallow clone */
    GArray *reverted; /* of ObjectId: each full id after "This reverts commit" in the message */
    char *subject;    /* valid UTF-8 */
} CommitFacts;

/* False if git lacks it. `facts` can be cleared either way. */
bool vcs_read_commit(Vcs *vcs, const ObjectId *commit, CommitFacts *facts);
void commit_facts_clear(CommitFacts *facts);

/* Empty before the first commit. */
ObjectId vcs_head_tree(Vcs *vcs);
/* Unknown if git lacks a tree on the way, as for a path inside a submodule. */
Truth vcs_find_file(Vcs *vcs, const ObjectId *tree, const char *path, ObjectId *blob);
/* The same for a folder, and the id of its tree. */
Truth vcs_find_folder(Vcs *vcs, const ObjectId *tree, const char *path, ObjectId *folder);
/* NULL if git lacks it. */
GBytes *vcs_read_blob(Vcs *vcs, const ObjectId *blob);
/* Of FileChange, sorted by path. It finds no renames and reads no blob. NULL if git lacks a tree. */
GArray *vcs_diff_trees(Vcs *vcs, const ObjectId *before, const ObjectId *after);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommitFacts, commit_facts_clear)
