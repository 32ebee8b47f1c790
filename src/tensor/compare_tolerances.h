/* How strict a comparison is. */
#pragma once

#include "tensor/element.h"

typedef enum { TOLERANCE_RELATIVE, TOLERANCE_ABSOLUTE } ToleranceKind;

typedef struct {
    double rtol[ELEMENT_TYPE_COUNT], atol[ELEMENT_TYPE_COUNT]; /* by the expected tensor's type */
    bool ignore_dtype, ignore_shape;
    double mismatch_fraction; /* of each tensor's elements */
} Tolerances;

Tolerances tolerances_default(void);
/* `dtype` is a float or complex type in any spelling, or NULL for all of them. */
bool tolerances_set(Tolerances *tolerances, ToleranceKind kind, const char *dtype, double amount,
                    GError **error);
