/* The facets that occur in a history, sorted by what they describe. */
#pragma once

#include "model/history/history.h"

/* Sets that own their keys. None has a built-in key. */
typedef struct {
    GHashTable *of_runs;       /* tags, and properties of a whole suite */
    GHashTable *of_properties; /* any facet that a result file gave, or led to in a catalog */
    GHashTable *unsure;        /* those of runs and of samples, which can differ between a test's results */
    GHashTable *known;         /* every facet that some test has */
} FacetKeys;

/* Those that runs and results carry. Derived ones are added by whoever derives them. */
FacetKeys facet_keys_collect(const History *history);
void facet_keys_clear(FacetKeys *keys);

void key_set_add(GHashTable *set, const Facets *facets);
