/* For comparison functions. */
#pragma once

#include <glib.h>

/* Negative, zero or positive, as strcmp() gives. */
static inline int order_numbers(gint64 a, gint64 b)
{
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}
