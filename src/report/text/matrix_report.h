/* A matrix as a coloured grid, Markdown, CSV and JSON. */
#pragma once

#include "base/json.h"
#include "ops/query/matrix.h"

/* "3✓ 1✗", or "3 passing, 1 failing". */
char *matrix_describe_square(const Square *square, bool in_words);
/* With a gap. */
size_t matrix_column_width(const Matrix *matrix, guint column);
void matrix_print_text(const Matrix *matrix);
void matrix_print_markdown(const Matrix *matrix);
void matrix_print_csv(const Matrix *matrix);
Json *matrix_to_json(const Matrix *matrix);
void matrix_print_json(const Matrix *matrix);
