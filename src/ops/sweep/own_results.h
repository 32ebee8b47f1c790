/* Whether the tests that an edit frees did, in an ordinary run, what the edit promises. */
#pragma once

#include "ops/sweep/ordinary_run.h"

typedef struct {
    char *why; /* NULL if they did */
    guint32 test;
    bool has_failed;
    bool needs_notes; /* only the run's notes tell the cause */
} Shortfall;

Shortfall own_results_check(const TestBed *bed, const OrdinaryRun *run, const FreeingEdit *edit);
void shortfall_clear(Shortfall *shortfall);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shortfall, shortfall_clear)
