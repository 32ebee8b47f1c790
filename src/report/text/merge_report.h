/* How many runs `merge` took from the other histories. */
#pragma once

#include "ops/share/merge.h"

void merge_print_text(const Merged *merged);
void merge_print_json(const Merged *merged);
