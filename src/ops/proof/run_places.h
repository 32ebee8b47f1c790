/* Finds the commit that each run stands on, and what the run is worth if there is none. */
#pragma once

#include "model/history/history.h"
#include "ops/proof/commit_graph.h"

typedef struct RunPlaces RunPlaces;

/* `roles` are those of registry_files_map(). */
RunPlaces *run_places_new(Vcs *vcs, CommitGraph *graph, GHashTable *roles);
void run_places_free(RunPlaces *places);

/* Sets each run's standing, but for its revision. */
void run_places_add(RunPlaces *places, const History *history);
/* Once the graph's revisions are numbered. */
Revision run_places_revision(const RunPlaces *places, const Run *run);
/* NULL if the run is NULL, or has no place. */
Commit *run_places_of(const RunPlaces *places, const Run *run);

/* These give depths on HEAD's line. */

/* Of the newest commit that the run contained. A run without a place goes by its date. */
int run_places_depth(const RunPlaces *places, const Run *run);
/* The same, but of the commit that it was made on where a revert has brought that code back. */
int run_places_first_depth(const RunPlaces *places, const Run *run);
/* Of the first commit that had all of a placed run's code. */
int run_places_arrival(const RunPlaces *places, const Ancestry *ancestry, const Run *run);
