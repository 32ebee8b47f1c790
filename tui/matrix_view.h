/* The heat map of two facets in one config. */
#pragma once

#include "ops/query/matrix.h"
#include "tui/view.h"

/* NULL if it shows none. */
const Matrix *matrix_view_matrix(const View *view);
