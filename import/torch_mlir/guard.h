/* The condition under which a name is in one of torch-mlir's sets. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

/* A condition that is interned, as thousands of names share a few. Equal ones have the same address. */
typedef struct SharedCondition SharedCondition;

/* A condition and its opposite. NULL is never true. */
typedef struct {
    SharedCondition *holds, *fails;
} Guard;

Guard guard_always(void);
/* The condition of an `if`. What is not about the version of torch is unknown. */
Guard guard_translate(const PyTree *tree, const PyNode *condition);
Guard guard_unknown(const char *text);
/* Whether `key` has one of the values, which are strings. */
Guard guard_among(const char *key, const GPtrArray *values);
Guard guard_and(Guard a, Guard b);
/* `a` where `condition` holds, and `b` elsewhere. */
Guard guard_choose(Guard condition, Guard a, Guard b);

/* For a guard that can hold: a copy of its condition, or NULL if it always does. */
Condition *guard_condition(Guard guard);
/* The same, printed and lent. */
const char *guard_text(Guard guard);

static inline Guard guard_not(Guard guard)
{
    return (Guard){.holds = guard.fails, .fails = guard.holds};
}

static inline Guard guard_never(void)
{
    return guard_not(guard_always());
}

static inline Guard guard_or(Guard a, Guard b)
{
    return guard_not(guard_and(guard_not(a), guard_not(b)));
}

static inline bool guard_is_always(Guard guard)
{
    return !guard.fails;
}

static inline bool guard_is_never(Guard guard)
{
    return !guard.holds;
}
