/* The newest outcome of every cell, counted by two facets. */
#pragma once

#include "model/judge/history_index.h"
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

/* Counts a matrix test by test, so that a screen can answer keys in between. */
typedef struct MatrixTally MatrixTally;

/* Lends the index. NULL if no test has one of the facets. */
MatrixTally *matrix_tally_new(const HistoryIndex *index, const MatrixQuery *query, GError **error);
void matrix_tally_free(MatrixTally *tally);
/* False if none was left. */
bool matrix_tally_count_next_test(MatrixTally *tally);
/* Call it once, when no test is left. */
Matrix *matrix_tally_take(MatrixTally *tally);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatrixTally, matrix_tally_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)
