/* The difference between two runs. */
#pragma once

#include "ops/query/diff.h"

void diff_print_text(const Diff *diff, bool all);
void diff_print_json(const Diff *diff);
