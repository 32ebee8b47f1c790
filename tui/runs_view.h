/* The stored runs, newest first. */
#pragma once

#include "tui/view.h"

extern const ViewOps view_of_runs;
