/* The runs, their environments and their tests in the HTML report's data. */
#pragma once

#include "ops/query/overview.h"

/* Adds `environments`, `runs`, `tests` and `failures`. */
void page_add_runs(Json *root, const Overview *overview);
