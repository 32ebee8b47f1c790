/* A test in an environment, and what its results there say about one entry. */
#pragma once

#include "model/judge/environment.h"

/* How many results decide whether a cell is unstable, and how long a streak a `flaky` entry needs. */
enum { STABILITY_WINDOW = 30 };

typedef enum { CELL_UNTESTED, CELL_FAILING, CELL_PASSING } CellState;

/* Why a result is no evidence either way. */
typedef enum {
    GAP_NEVER_RAN,
    GAP_SKIPPED,
    GAP_UNKNOWN,
    GAP_NEEDS_LIFTED,
    GAP_NOT_IN_FORCE,
    GAP_NEEDS_STRICT,
    GAP_STRICT_FAILURE,
    GAP_DOUBTFUL,
    GAP_BROKEN_RUN,
    GAP_AMBIGUOUS,
    GAP_CACHED,
    GAP_SAMPLES_CUT_SHORT,
} Gap;

/* Why passes count for less than they seem to. */
typedef enum {
    DISCOUNT_NONE,
    DISCOUNT_NOT_IN_HEAD,    /* their runs have no credit; see Credit */
    DISCOUNT_LACKS_TAG,      /* their runs fit several environments */
    DISCOUNT_CLOCK_AHEAD,    /* they were dated in the future */
    DISCOUNT_OLDER_CODE,     /* they ran later than the failure, but their code is not newer */
    DISCOUNT_OTHER_SIDE,     /* they and the failure are on two sides of a merge */
    DISCOUNT_BEFORE_FAILURE, /* their runs ended after the failure, but may have begun before */
    DISCOUNT_UNDONE,         /* a change that they had has been undone */
    DISCOUNT_MASKED_SINCE,   /* the test was skipped after them */
    DISCOUNT_BEFORE_ENTRY,
    DISCOUNT_REPEATED, /* the same results came again */
    /* With these two the cell is passing, but not proven. */
    DISCOUNT_OLD,
    DISCOUNT_BEFORE_UPGRADE,
} Discount;

typedef enum {
    STABLE,
    UNSTABLE_IN_ONE_RUN,
    UNSTABLE_ON_ONE_TREE, /* it failed, and then passed with nothing changed */
    UNSTABLE_BY_TURNS,    /* it failed, passed and failed again */
} Stability;

typedef struct {
    const Run *run; /* NULL if the cell never failed */
    guint32 text;   /* its number in the history */
    bool crashed;   /* one of the cell's failures was a crash, a hang or another error */
    guint failures_since_crash;
} LastFailure;

typedef struct {
    guint32 test;
    const Environment *environment;
    CellState state;
    Stability stability;
    Gap gap;
    Discount discount;
    bool is_inapplicable;    /* the test skips itself there, with or without the entry */
    const char *missing_key; /* for GAP_UNKNOWN and DISCOUNT_LACKS_TAG; may be NULL */

    guint streak;
    guint needed_streak;
    const Run *first_pass; /* of the streak */
    bool on_dirty_tree;    /* a pass of the streak ran on uncommitted changes */
    bool spans_commits;    /* the streak has passes on more than one commit */

    const Run *newest_run; /* NULL if it has no result */
    guint32 newest_facets; /* of that result */

    LastFailure failure;
    bool newest_fails;                 /* the newest result fails, and the entry is not false for it */
    char recent[STABILITY_WINDOW + 1]; /* oldest first: P passed, F failed, M both */
} Cell;

/* Whether its streak needs one more pass that is up to date, however long it is. */
static inline bool cell_is_outdated(const Cell *cell)
{
    return cell->discount == DISCOUNT_OLD || cell->discount == DISCOUNT_BEFORE_UPGRADE;
}

/* The distinct environments of some cells. */
GPtrArray *cells_environments(const GPtrArray *cells);

static inline bool cell_is_proven(const Cell *cell)
{
    return cell->streak >= cell->needed_streak && cell->stability == STABLE && !cell_is_outdated(cell);
}
