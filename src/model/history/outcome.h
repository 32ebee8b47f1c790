/* What happened to a test, and how much that says. Both sets of numbers are stored in histories. */
#pragma once

#include <stdbool.h>

/* Among repeats of a test in one run, the highest wins. */
typedef enum {
    OUTCOME_LISTED, /* known from a test list, and not run */
    OUTCOME_SKIP,
    OUTCOME_PASS,
    OUTCOME_XPASS,
    OUTCOME_XFAIL,
    OUTCOME_FAIL,
    OUTCOME_ERROR,
    OUTCOME_COUNT
} Outcome;

typedef enum {
    MARK_SAMPLE = 1,         /* a subtest of the result before it */
    MARK_MIXED = 2,          /* both failed and passed in this run */
    MARK_DOUBTFUL = 4,       /* a pass that may hide a failure, such as an earlier attempt */
    MARK_NO_TEXT = 8,        /* the format dropped the real error */
    MARK_FROM_SAMPLES = 16,  /* its failure or xpass is only that of its samples */
    MARK_CRASH = 32,         /* the process died or hung */
    MARK_AMBIGUOUS = 64,     /* doubtful, because its format writes an xfail or a todo in the same way */
    MARK_CACHED = 128,       /* a pass that the runner replayed from an earlier run */
    MARK_INAPPLICABLE = 256, /* a skip by the test's own body, which it would make on any machine */
} Mark;

enum { ALL_MARKS = 2 * MARK_INAPPLICABLE - 1 };

/* The passes that tell nothing new, for or against. */
enum { MARKS_NO_PROOF = MARK_AMBIGUOUS | MARK_CACHED };

typedef struct {
    Mark mark;
    const char *name;
} MarkName;

/* The marks' keys in unskip's JSON Lines; ends with a NULL name. */
extern const MarkName mark_names[];

/* Indexed by outcome; ends with NULL. */
extern const char *const outcome_names[];

static inline bool outcome_is_passing(Outcome outcome)
{
    return outcome == OUTCOME_PASS || outcome == OUTCOME_XPASS;
}

static inline bool outcome_is_failing(Outcome outcome)
{
    return outcome >= OUTCOME_XFAIL;
}

static inline bool outcome_ran(Outcome outcome)
{
    return outcome > OUTCOME_SKIP;
}
