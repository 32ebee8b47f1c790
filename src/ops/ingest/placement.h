/* Finds the place of given files among the runs that are already there. */
#pragma once

#include "ops/ingest/given_files.h"

typedef struct {
    Run *part;      /* what the files add, owned; NULL if they add nothing */
    Run *target;    /* the run that they belong to, if it is there already */
    bool corrected; /* they add nothing, but their flags marked `target` complete, lifted or broken */
} Placement;

/* Leaves out the files that a run of `known` has, and finds the run that a named part continues. */
bool placement_find(GivenFiles *given_files, const History *known, Placement *placement, GError **error);
void placement_clear(Placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)

/* Adds the files to the project's history without storing them, and lends the run that they are in. */
const Run *given_files_join_history(GivenFiles *given_files, GError **error);
