/* Re-runs masked tests with their masks lifted, and stores each round as a run. */
#pragma once

#include "ops/query/choice.h"
#include "ops/verify/prover.h"

typedef struct {
    EntryChoice choice; /* of those that it does not name one by one, only the ones that lack proof run */
    TestBedOptions bed;
    bool dry_run;
    RoundShower show_round; /* may be NULL */
} VerifyOptions;

typedef struct {
    Judgement *judgement;
    GPtrArray *chosen;  /* the Entries that fit the choice */
    GPtrArray *entries; /* those of them that were taken */
    GPtrArray *tests;   /* the ids of the tests that were asked for */
    guint rounds;
    const char *config;
    Facets *tags; /* of its runs */
} Verified;

void verified_clear(Verified *verified);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verified, verified_clear)

/* After a signal (see children_stop_signal()) it stores what has finished, and succeeds. */
bool verify_entries(Project *project, const VerifyOptions *options, Verified *verified, GError **error);
