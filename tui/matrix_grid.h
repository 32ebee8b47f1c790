/* The state of the matrix view, which the view of a square also reads. */
#pragma once

#include "ops/query/matrix.h"

typedef struct {
    Matrix *matrix;
    int label_width;
    int *widths; /* by column, with its gap */
} MatrixGrid;
