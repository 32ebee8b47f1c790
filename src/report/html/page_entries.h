/* The entries in the HTML report's data. */
#pragma once

#include "ops/query/overview.h"

/* Adds `entries`, most useful first, and the `evidence` that their cells refer to. */
void page_add_entries(Json *root, const Overview *overview);
