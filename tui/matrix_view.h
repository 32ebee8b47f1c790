/* The heat map of two facets in one config. */
#pragma once

#include "tui/view.h"

extern const ViewOps view_of_matrix;
