/* Compares two tensors element by element, over the shape that they broadcast to. */
#pragma once

#include "tensor/compare_tolerances.h"
#include "tensor/tensor.h"

typedef struct {
    guint rank;
    guint64 dims[TENSOR_MOST_RANK];
    guint64 count; /* G_MAXUINT64 if it overflows */
} Broadcast;

typedef struct {
    guint64 count;
    /* The element that is furthest off, and its index in each tensor. */
    guint64 worst_at[TENSOR_MOST_RANK];
    size_t expected_index, actual_index;
} Differences;

/* False if the shapes do not broadcast, by NumPy's rules. */
bool compare_broadcast(const Tensor *expected, const Tensor *actual, Broadcast *shape);
Differences compare_elements(const Tensor *expected, const Tensor *actual, const Broadcast *shape,
                             const Tolerances *tolerances);
