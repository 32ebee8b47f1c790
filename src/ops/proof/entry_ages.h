/* Whether an entry was in place for a run, from the registry's past in git. */
#pragma once

#include "model/history/run.h"
#include "ops/proof/commit_graph.h"
#include "ops/proof/registry_files.h"

typedef struct EntryAges EntryAges;

EntryAges *entry_ages_new(CommitGraph *graph, Vcs *vcs, const LoadedRegistry *loaded);
void entry_ages_free(EntryAges *ages);

/* See Lineage.had_entry. `depth` is that of the run's commit on HEAD's line, or of the oldest one that the
 * clone has. */
bool entry_ages_cover(EntryAges *ages, const Run *run, int depth, const Entry *entry, const Subject *subject);
