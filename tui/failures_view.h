/* The gate's findings on the newest run: failures by cause, largest first, then unexpected passes. */
#pragma once

#include "tui/view.h"

extern const ViewOps view_of_failures;
