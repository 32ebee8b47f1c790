/* A matrix as a coloured grid, Markdown, CSV and JSON. */
#pragma once

#include "ops/matrix.h"

void matrix_print_text(const Matrix *matrix);
void matrix_print_markdown(const Matrix *matrix);
void matrix_print_csv(const Matrix *matrix);
void matrix_print_json(const Matrix *matrix);
