/* The condition under which a name is in one of torch-mlir's sets, as the text of a `when`. */
#pragma once

#include "import/syntax/python.h"

/* Both texts are interned. An empty one is always true, and NULL is never true. */
typedef struct {
    const char *holds, *fails;
} Guard;

#define GUARD_ALWAYS ((Guard){g_intern_static_string(""), NULL})
#define GUARD_NEVER guard_not(GUARD_ALWAYS)

/* The condition of an `if`. What is not about the version of torch is unknown. */
Guard guard_translate(const PyTree *tree, const PyNode *condition);
Guard guard_unknown(const char *text);
/* Whether `key` has one of the values, which are strings. */
Guard guard_among(const char *key, const GPtrArray *values);
Guard guard_and(Guard a, Guard b);
/* `a` where `condition` holds, and `b` elsewhere. */
Guard guard_choose(Guard condition, Guard a, Guard b);

static inline Guard guard_not(Guard guard)
{
    return (Guard){guard.fails, guard.holds};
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
