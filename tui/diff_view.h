/* What changed between two runs. */
#pragma once

#include "tui/view.h"

extern const ViewOps view_of_diff;
