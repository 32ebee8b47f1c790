/* A matrix as a coloured grid, Markdown, CSV and JSON. */
#pragma once

#include "base/json.h"
#include "ops/query/matrix.h"

/* "3✓ 1✗" */
char *matrix_square_signs(const Square *square);
/* "3 passing, 1 failing" */
char *matrix_square_words(const Square *square);
/* With a gap. */
size_t matrix_column_width(const Matrix *matrix, guint column);
void matrix_print_text(const Matrix *matrix);
void matrix_print_markdown(const Matrix *matrix);
void matrix_print_csv(const Matrix *matrix);
Json *matrix_to_json(const Matrix *matrix);
void matrix_print_json(const Matrix *matrix);
