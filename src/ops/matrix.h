/* The newest outcome of every cell, counted by two facets. */
#pragma once

#include "model/filter.h"
#include "ops/project.h"

typedef struct {
    guint passing, failing;
    guint masked;    /* it did not run, and a skip entry covers it */
    guint never_run; /* it did not run, and none does */
    guint skipped;   /* those of the last two that a runner reported as skipped; the rest were only listed */
} Square;

typedef struct {
    const char *row_key, *column_key;
    const Filter *filter;
    const Run *run; /* NULL for the whole history */
} MatrixQuery;

typedef struct {
    MatrixQuery query;
    GPtrArray *rows, *columns; /* the facets' values, in order */
    GHashTable *squares;
} Matrix;

Matrix *matrix_new(Project *project, const MatrixQuery *query, GError **error);
void matrix_free(Matrix *matrix);
/* NULL where there is no test. */
const Square *matrix_square(const Matrix *matrix, guint row, guint column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)
