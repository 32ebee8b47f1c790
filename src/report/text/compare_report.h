/* The output of `compare`. */
#pragma once

#include "ops/query/compare.h"

void compare_print_text(const Comparison *comparison);
void compare_print_json(const Comparison *comparison);
