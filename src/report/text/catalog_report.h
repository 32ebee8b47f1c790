/* The table that `catalog` prints, with tabs between its columns. */
#pragma once

#include "ops/query/catalog.h"

void catalog_print(const GPtrArray *rows);
