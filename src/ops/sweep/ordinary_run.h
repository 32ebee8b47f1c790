/* One run of some tests the ordinary way, with some of a proposal's edits in place. */
#pragma once

#include "ops/sweep/freed_tests.h"

typedef enum {
    FATE_NOT_ASKED,
    FATE_ABSENT,
    FATE_SKIPPED,
    FATE_GREEN, /* a pass, or a failure that is expected */
    FATE_UNEXPECTED_PASS,
    FATE_RED,
} Fate;

typedef struct {
    Run *run;
    RunPatch *patch;        /* NULL if the edits could not be made together */
    char *fault;            /* why no test could run, or NULL */
    GPtrArray *notes;       /* what a round would have told the user */
    GArray *asked;          /* the numbers of the tests */
    GHashTable *kept;       /* the set of those that a narrowed line should still mask */
    GHashTable *first_rows; /* for each of those, 1 + the index of its first row; 0 if it has none */
} OrdinaryRun;

/* `edits` are FreeingEdits, and `tests` Targets. It fails only for a fault that no edit can have caused. */
OrdinaryRun *ordinary_run_new(TestBed *bed, const StandingMasks *masks, const GPtrArray *edits,
                              const GPtrArray *tests, TestStage stage, GError **error);
void ordinary_run_free(OrdinaryRun *run);

/* Its count is 0 if the test has no result. */
Sighting ordinary_run_sighting(const OrdinaryRun *run, guint32 test);
Fate ordinary_run_fate(const OrdinaryRun *run, guint32 test);
/* The first line of why the test failed or was skipped, after ": "; may be empty. */
char *ordinary_run_message(const OrdinaryRun *run, Project *project, guint32 test);
/* Passes on those that the user has not had yet. */
void ordinary_run_tell_notes(const OrdinaryRun *run, Project *project);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OrdinaryRun, ordinary_run_free)
