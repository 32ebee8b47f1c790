/* Judges a backend's outputs against the reference's. */
#pragma once

#include "tensor/compare_tolerances.h"
#include "tensor/value.h"

/* In the order in which they are reported. */
typedef enum { MISMATCH_NONE, MISMATCH_COUNT, MISMATCH_DTYPE, MISMATCH_SHAPE, MISMATCH_VALUE } Mismatch;

/* "count", "dtype", "shape" or "value"; NULL for MISMATCH_NONE. */
const char *mismatch_name(Mismatch mismatch);

typedef struct {
    Mismatch mismatch;
    char *description; /* one line, also when all is well */
    guint64 elements;  /* how many were compared; a match of none proves little */
    guint64 differing; /* of those; mismatch_fraction may allow some */
    guint empty;       /* how many tensors, sequences and optionals had nothing to compare */
} Comparison;

/* Two lists of Value. Values that have names are paired by them; else by position. An optional that has a
 * value counts as that value. */
Comparison *compare_values(const GPtrArray *expected, const GPtrArray *actual, const Tolerances *tolerances);
void comparison_free(Comparison *comparison);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
