/* The newest outcome of every cell, counted by two facets. */
#pragma once

#include "model/match/filter.h"
#include "ops/project.h"

typedef struct {
    guint passing, failing;
    guint masked;    /* it did not run, and a skip entry covers it */
    guint never_run; /* it did not run, and none does */
    guint skipped;   /* those of the last two that a runner reported as skipped; the rest were only listed */
    GArray *tests;   /* their numbers, if the query keeps them */
} Square;

typedef struct {
    const char *row_key, *column_key;
    const Filter *filter; /* may be NULL */
    const Run *run;       /* NULL for the whole history */
    const char *config;   /* interned; NULL for every one */
    bool keeps_tests;
} MatrixQuery;

typedef struct {
    MatrixQuery query;
    GPtrArray *rows, *columns; /* the facets' values, in order */
    GHashTable *squares;       /* by row, then by column */
} Matrix;

Matrix *matrix_new(Project *project, const MatrixQuery *query, GError **error);
void matrix_free(Matrix *matrix);
/* NULL where there is no test. */
const Square *matrix_square(const Matrix *matrix, guint row, guint column);
const Square *matrix_find_square(const Matrix *matrix, const char *row, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)
