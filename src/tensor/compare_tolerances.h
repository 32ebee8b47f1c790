/* How strict a comparison is. */
#pragma once

#include "tensor/element.h"

typedef enum { TOLERANCE_RELATIVE, TOLERANCE_ABSOLUTE } ToleranceKind;

typedef enum {
    /* Floats are compared in float64, and integers must be equal. */
    ARITHMETIC_WIDE,
    /* As in NumPy's isclose: floats are compared in their own precision, and integers have tolerances too. */
    ARITHMETIC_NUMPY
} Arithmetic;

typedef struct {
    Arithmetic arithmetic;
    double rtol[ELEMENT_TYPE_COUNT], atol[ELEMENT_TYPE_COUNT]; /* by the expected tensor's type */
    bool ignore_dtype, ignore_shape;
    double mismatch_fraction; /* of each tensor's elements */
} Tolerances;

/* Those of `unskip compare`. */
Tolerances tolerances_default(void);
/* Those of ONNX's backend test runner, for a case that sets none. */
Tolerances tolerances_onnx(void);
/* `dtype` is a type in any spelling, or NULL for all of them. */
bool tolerances_set(Tolerances *tolerances, ToleranceKind kind, const char *dtype, double amount,
                    GError **error);
