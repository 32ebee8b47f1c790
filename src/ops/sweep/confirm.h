/* Tries a proposal: the tests that it frees run the ordinary way, among their neighbours. An edit stays only
 * if its tests pass and nothing beside them breaks. */
#pragma once

#include "ops/verify/test_bed.h"
#include "rerun/runner_listing.h"

#define UNTRIED_REFUSAL "it is proven, but the run ended before the patch was tried"

typedef struct {
    const RunnerListing *listing; /* NULL if the runner cannot list */
    GHashTable *selected_ids;     /* the only tests that may run; NULL for all */
} ConfirmOptions;

/* Of the last run, which had just the edits that are left. */
typedef struct {
    guint freed_tests, neighbours;
    guint failing_before; /* neighbours that fail without the patch too */
    bool was_cut_short;   /* by a signal or the deadline, so no edit is left */
} Confirmation;

/* The proposal must come from the bed's judgement. The failures that it finds are stored, so the judgement
 * may be another one afterwards. */
bool confirm_proposal(TestBed *bed, Proposal *proposal, const ConfirmOptions *options,
                      Confirmation *confirmation, GError **error);
