/* Code that HEAD does not contain as a commit may be there all the same: uncommitted changes that were
 * committed later, or a branch that was squashed or rebased. */
#pragma once

#include "ops/proof/commit_graph.h"

typedef struct Landings Landings;

/* `roles` are those of registry_files_map(). */
Landings *landings_new(Vcs *vcs, CommitGraph *graph, GHashTable *roles);
void landings_free(Landings *landings);

/* Gives `code` a place in the graph, between the commit that it grew from and the first one that has all its
 * changes. NULL if there has been none, and the work tree lacks them too. */
Commit *landings_place(Landings *landings, Commit *code, Commit *fork);
/* The same for those of its changes that have landed, where others have not. NULL if none has. */
Commit *landings_place_part(Landings *landings, Commit *code, Commit *fork);
/* The first commit that had those changes; a commit of its own gives itself. */
Commit *landings_find_commit(const Landings *landings, Commit *placed);
