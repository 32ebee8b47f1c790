/* Compares two files of tensors, or two folders of them. */
#pragma once

#include "tensor/compare.h"

/* The flags as typed; any may be NULL. */
typedef struct {
    char **rtols, **atols; /* "1e-2" or "float16=1e-2" */
    char *mismatch_fraction;
    gboolean no_dtype, no_shape;
} CompareOptions;

Comparison *compare_paths(const char *expected, const char *actual, const CompareOptions *options,
                          GError **error);
