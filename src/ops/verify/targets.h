/* Which tests `verify` runs: at first, and again after each round. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"
#include "rerun/runner_table.h"

typedef struct {
    GPtrArray *entries;
    GHashTable *named; /* the Entries whose proven cells run once too; may be NULL */
    bool only_outdated;
    const Run *header;
    guint shard, shard_count;
} Selection;

/* Of these Entries, the named ones, and those that lack proof and are not meant to stay. */
GPtrArray *targets_worth_running(const Judgement *judgement, const GPtrArray *chosen, GHashTable *named);
/* Gives Targets that own their strings, in the order of the history. */
GPtrArray *targets_find(Project *project, const Judgement *judgement, const Selection *selection);
/* Gives a few Targets that are under no entry, from all over the history. */
GPtrArray *targets_find_unmasked(const Project *project, const Judgement *judgement);
/* Keeps those for which the round between two judgements brought proof nearer, but not all the way. */
void targets_keep_promising(GPtrArray *targets, const History *history, const Judgement *before,
                            const Judgement *after, const Selection *selection);
