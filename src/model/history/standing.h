/* Where a run stands in relation to the code that is checked out. It is worked out on each load, and never
 * stored. All zeros is a run that counts, and that only its time can order. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a run's passes say something about this checkout, or why not. */
typedef enum {
    CREDIT_FULL,
    CREDIT_OTHER_BRANCH, /* HEAD does not contain its code */
    CREDIT_UNPLACED,     /* git lacks its commit, and it names neither the current nor the default branch */
    CREDIT_CHANGES_GONE, /* its uncommitted changes are neither there nor committed */
    CREDIT_GIT_UNREADABLE,
    CREDIT_COUNT
} Credit;

/* How a run's failures are weighed. Doubt counts against removal, so they count more readily than passes. */
typedef enum {
    WEIGHT_FULL,
    WEIGHT_UNSURE, /* they may be about this code: they end a streak, but make no test flaky */
    WEIGHT_NONE,
} FailureWeight;

/* A state of the code, by its number in an Ancestry; 0 is none. */
typedef guint32 Revision;

typedef struct {
    Credit credit;
    FailureWeight failure_weight;

    Revision revision; /* the one that it ran on; 0 if git cannot place it */
    /* It also had code that HEAD lacks, so only a later run can answer its failures. */
    bool is_above_revision;

    /* Its turn among the runs, for what passed in it and for what failed; see lineage_order_runs(). */
    guint pass_turn, failure_turn;
} Standing;
