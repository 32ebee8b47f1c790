/* Goes through every test once, to find the few entries that each has to be held against. */
#pragma once

#include "model/judge/census.h"

typedef struct {
    GPtrArray *by_test;      /* by test number: the entries that might select it, or NULL */
    SkipsShown *shows_skips; /* by run index */
} Candidates;

/* Also adds the facets that tests derive to `keys`, which are those of the source. */
Candidates candidates_find(const Registry *registry, const RecordSource *source, const TestSet *unpulled,
                           FacetKeys *keys);
void candidates_clear(Candidates *candidates);
