/* Which tests `verify` runs: at first, and again after each round. */
#pragma once

#include "ops/verify/test_bed.h"

typedef struct {
    const GPtrArray *entries;
    GHashTable *named;    /* the Entries whose proven cells run once too; may be NULL */
    GHashTable *test_ids; /* only these; NULL for all */
    bool only_outdated;
    /* If it is set, a test that failed on its code and packages is left alone: a pass would only be flaky. */
    const Run *present;
} Selection;

/* Of these Entries, the named ones, and those that lack proof and are not meant to stay. */
GPtrArray *targets_worth_running(const Judgement *judgement, const GPtrArray *chosen, GHashTable *named);
/* Gives Targets in the order of the history. Before a deadline, those nearest to proof come first. */
GPtrArray *targets_find(const TestBed *bed, const Selection *selection);
/* Keeps those for which the round since `before` brought proof nearer, but not all the way. */
void targets_keep_promising(GPtrArray *targets, const TestBed *bed, const Judgement *before,
                            const Selection *selection);
/* Whether it has failed on the code and the packages of `present`, which may be NULL. */
bool targets_fails_at_present(const Cell *cell, const Run *present);
