/* Runs rounds of lifted tests, until each has its streak or has failed. */
#pragma once

#include "ops/verify/lift.h"
#include "ops/verify/targets.h"

/* Rounds count from 1. */
typedef void (*RoundShower)(guint round, const Run *run);

typedef struct {
    TestBed *bed;
    RoundShower show_round; /* may be NULL */
    Lift *masks;
    Lift *tolerances;    /* NULL until it is needed */
    GPtrArray *test_ids; /* of all that it was to run */
} Prover;

Prover *prover_new(TestBed *bed, RoundShower show_round, GError **error);
void prover_free(Prover *prover);
/* When it must stop, it stores what has finished, and succeeds. */
bool prover_prove(Prover *prover, const Selection *selection, GError **error);
/* A new run can make the proof of other entries old, which one more pass mends. */
bool prover_renew(Prover *prover, const Selection *selection, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prover, prover_free)
