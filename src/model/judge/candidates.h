/* Goes through every test once, to find the few entries that each has to be held against. */
#pragma once

#include "model/judge/test_record.h"

typedef struct {
    GPtrArray *by_test; /* by test number: the entries that might select it, or NULL */
    /* By run index: it is complete, and reports a test under a skip entry. A harness that drops skipped
     * tests from its report could not have made it. */
    bool *shows_skips;
} Candidates;

/* Also adds the facets that tests derive to `keys`, which are those of the source. */
Candidates candidates_find(const Registry *registry, const RecordSource *source, FacetKeys *keys);
void candidates_clear(Candidates *candidates);
