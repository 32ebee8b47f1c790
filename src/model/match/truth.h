/* Three-valued logic: a missing facet makes a comparison unknown. */
#pragma once

#include <stdbool.h>

typedef enum { TRUTH_FALSE, TRUTH_UNKNOWN, TRUTH_TRUE } Truth;

static inline Truth truth_of(bool holds)
{
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

static inline Truth truth_and(Truth a, Truth b)
{
    return a < b ? a : b;
}

static inline Truth truth_or(Truth a, Truth b)
{
    return a > b ? a : b;
}

static inline Truth truth_not(Truth a)
{
    return (Truth)(TRUTH_TRUE - a);
}
