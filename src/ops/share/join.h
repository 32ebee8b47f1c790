/* Joins runs from elsewhere into a history. The order does not matter, and a run that comes again changes
 * nothing. */
#pragma once

#include "ops/project.h"

typedef struct {
    guint added, extended, known; /* runs */
} Merged;

/* `store` is open for writing. The arrivals' runs need no rows if their history can read them; those that
 * are new become the store's, and leave a NULL in the array. */
bool join_runs(Project *project, Store *store, const Arrivals *arrivals, Merged *merged, GError **error);
