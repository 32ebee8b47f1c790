/* What a patch broke beside the tests that it frees, and which of its edits did that. */
#pragma once

#include "ops/sweep/ordinary_run.h"

/* A way to run some tests with any part of the patch. */
typedef struct {
    TestBed *bed;
    const StandingMasks *masks;
    const GPtrArray *tests; /* of Target */
    OrdinaryRun *baseline;  /* without the patch; NULL until it is needed */
} Company;

typedef struct {
    char *what;     /* "breaks test_x: its message"; NULL if nothing broke */
    GArray *tests;  /* the numbers of those that broke; none if the whole run did */
    bool is_of_run; /* no test could run, or the run is broken */
} Breakage;

void company_clear(Company *company);
void breakage_clear(Breakage *breakage);

/* Looks at all tests but the set `excused`. It runs the baseline only if something went wrong. */
bool breakage_find(Company *company, const OrdinaryRun *run, GHashTable *excused, Breakage *breakage,
                   GError **error);
/* Finds by halves the first of the FreeingEdits with which the breakage comes. `culprit` stays NULL if it
 * does not come again, or if the bed must stop. */
bool breakage_blame(Company *company, const GPtrArray *edits, const Breakage *breakage,
                    const FreeingEdit **culprit, char **what, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Company, company_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Breakage, breakage_clear)
