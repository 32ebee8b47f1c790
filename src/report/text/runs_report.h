/* The list of runs, and the difference between two. */
#pragma once

#include "ops/query/diff.h"

void runs_print_text(const History *history, bool all);
void runs_print_json(const History *history);
void diff_print_text(const Diff *diff, bool all);
void diff_print_json(const Diff *diff);
