/* Re-runs masked tests with their masks lifted, and stores each round as a run. */
#pragma once

#include "ops/ingest/run_options.h"
#include "ops/query/choice.h"
#include "ops/query/status.h"

typedef struct {
    EntryChoice choice;    /* of those that it does not name one by one, only the ones that lack proof run */
    const RunOptions *run; /* its tags and shard */
    guint jobs;
    double timeout; /* 0 for the registry's */
    bool dry_run, lift_skipif;

    /* Either may be NULL. Rounds count from 1. */
    void (*progress)(void *data, guint round, guint done, guint total);
    void (*stored)(void *data, guint round, const Run *run);
    void *data;
} VerifyOptions;

typedef struct {
    Judgement *judgement;
    GPtrArray *chosen;  /* the Entries that fit the choice */
    GPtrArray *entries; /* those of them that were taken */
    GPtrArray *tests;   /* the ids of the first round's tests */
    guint rounds;
    const char *config;
    Facets *tags; /* of its runs */
} Verified;

void verified_clear(Verified *verified);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verified, verified_clear)

/* After a signal (see children_stop_signal()) it stores what has finished, and succeeds. */
bool verify_entries(Project *project, const VerifyOptions *options, Verified *verified, GError **error);
