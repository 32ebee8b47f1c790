/* The mistakes that `lint` finds. */
#pragma once

#include "model/judge/lint.h"

/* `program` starts a suggested command. With `all`, the unchecked entries are listed, and not only counted.
 */
void lint_print_text(const Lint *lint, const char *program, bool all);
void lint_print_json(const Lint *lint);
