/* Places the runs of a history in the checkout's ancestry, and then answers the judge's questions about it.
 */
#pragma once

#include "model/history/history.h"
#include "ops/proof/registry_files.h"
#include "vcs/snapshot.h"

typedef struct Placing Placing;

/* Sets the standing of each run, and the history's lineage, which lends the result. `vcs` may be NULL.
 * `staged` is the code to judge, or NULL for the work tree. */
Placing *placing_new(History *history, Vcs *vcs, const Snapshot *staged, const LoadedRegistry *loaded);
void placing_free(Placing *placing);

typedef struct {
    ObjectId id;
    char *subject;
} CommitTitle;

/* Of CommitTitle, newest first: up to `most` of the commits on HEAD's line that `pass` had and `failure`
 * lacked. NULL if git could not place both. */
GArray *placing_list_commits(Placing *placing, const Run *failure, const Run *pass, guint most, guint *total);
