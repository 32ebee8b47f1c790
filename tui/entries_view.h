/* The entries, grouped by verdict. */
#pragma once

#include "tui/view.h"

extern const ViewOps view_of_entries;
