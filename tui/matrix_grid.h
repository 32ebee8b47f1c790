/* The state of the matrix view, which the view of a square also reads. */
#pragma once

#include "ops/query/matrix.h"

typedef struct {
    MatrixTally *tally; /* while it is being counted */
    Matrix *matrix;     /* NULL until then, and if no test has one of the facets */
    int label_width;
    int *widths; /* by column, with its gap */
} MatrixGrid;
