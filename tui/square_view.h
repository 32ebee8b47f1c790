/* The entries and tests of one square of the matrix. */
#pragma once

#include "tui/view.h"

extern const ViewOps view_of_square;
