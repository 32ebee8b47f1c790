/* The commits that HEAD contains, read from git only as far back as they are asked about. */
#pragma once

#include "model/history/standing.h"
#include "vcs/objects.h"
#include "vcs/snapshot.h"

typedef struct Commit Commit;

/* A commit, or uncommitted changes on top of one. */
struct Commit {
    ObjectId id; /* empty for changes */
    ObjectId tree;
    gint64 at;          /* in microseconds */
    GPtrArray *parents; /* NULL until it is read, and if git lacks it */
    GArray *reverted;   /* of ObjectId; may be NULL */

    Commit *base; /* for changes: the commit under them */
    GArray *changes;

    bool is_read;
    bool is_queued, is_in_head;
    /* On the line of first parents, where the work tree is 0 and HEAD is 1. Negative if it is not known to be
     * on it. */
    int depth;

    /* For numbering the revisions. */
    bool needs_revision, is_numbered;
    Revision revision;
};

typedef struct CommitGraph CommitGraph;

enum { HEAD_DEPTH = 1 };

/* `staged` takes the place of the work tree, unless it is NULL. */
CommitGraph *commit_graph_new(Vcs *vcs, const Snapshot *staged);
void commit_graph_free(CommitGraph *graph);

/* NULL if git lacks it. */
Commit *commit_graph_find(CommitGraph *graph, const ObjectId *id);
/* The newest code in HEAD, or in the work tree, that has this tree and is not much older than `at`; or NULL.
 */
Commit *commit_graph_find_tree(CommitGraph *graph, const ObjectId *tree, gint64 at);
/* Goes on until it has met this commit, which HEAD contains. */
void commit_graph_meet(CommitGraph *graph, const Commit *commit);
/* The commits of HEAD that have been met so far. */
const GPtrArray *commit_graph_met(const CommitGraph *graph);
/* Changes that belong to the graph from now on. It takes a reference to them. */
Commit *commit_graph_add_changes(CommitGraph *graph, Commit *base, GArray *changes);

/* NULL past the end of the line. */
Commit *commit_graph_at_depth(CommitGraph *graph, int depth);
/* The newest commit on the line that this one contains, or NULL. */
Commit *commit_graph_find_fork(CommitGraph *graph, Commit *commit);

/* An absent file has the empty id. False if git cannot tell. */
bool commit_graph_find_file(const CommitGraph *graph, const Commit *commit, const char *path, ObjectId *blob);
/* Of FileChange: what `after` has wherever the two may differ. NULL if git cannot tell. */
GArray *commit_graph_diff(const CommitGraph *graph, const Commit *before, const Commit *after);
