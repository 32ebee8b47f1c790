/* The mistakes that `lint` finds. */
#pragma once

#include "model/judge/lint.h"

void lint_print_text(const GArray *flaws);
void lint_print_json(const GArray *flaws);
