/* The output of `compare` and `catalog`. */
#pragma once

#include "ops/query/catalog.h"
#include "ops/query/compare.h"

void compare_print_text(const Comparison *comparison);
void compare_print_json(const Comparison *comparison);
void catalog_print(const GPtrArray *rows);
