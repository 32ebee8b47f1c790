/* Chooses the edits that take out of a registry what is proven needless. */
#pragma once

#include "ops/edit/proposal.h"
#include "ops/query/choice.h"

typedef struct {
    EntryChoice choice;
    bool narrow, demote;
    bool force;           /* a named entry goes whatever its verdict; refuses any other choice */
    bool spares_stale;    /* only narrow or demote */
    bool lists_obstacles; /* a named entry that gives no ground for an edit is left, and fails nothing */

    /* For a caller that has run only some of the tests. */
    const GPtrArray *only;                      /* the Entries, in place of those that the choice gives */
    bool spares_dead_names;                     /* see Registry.exemptions */
    bool (*may_free)(guint32 test, void *data); /* by narrowing; NULL for any */
    void *data;
} PruneOptions;

/* Fails if a named entry gives no ground for an edit. */
Proposal *prune_propose(Project *project, const Judgement *judgement, const PruneOptions *options,
                        GError **error);
