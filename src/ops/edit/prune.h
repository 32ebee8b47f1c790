/* Chooses the edits that take out of a registry what is proven needless. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/edit/proposal.h"

typedef struct {
    const char *const *ids; /* none for every entry */
    bool narrow, demote;
    bool force;           /* a named entry goes whatever its verdict */
    bool spares_stale;    /* only narrow or demote */
    bool lists_obstacles; /* a named entry that gives no ground for an edit is left, and fails nothing */
} PruneOptions;

/* Fails if a named entry gives no ground for an edit. */
Proposal *prune_propose(Project *project, const Judgement *judgement, const PruneOptions *options,
                        GError **error);
