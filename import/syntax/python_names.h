/* The names that a Python file imports or defines. */
#pragma once

#include "import/syntax/python.h"

/* Whether a statement before byte `offset` binds the name. Only those at the top level count, as one under an
 * `if` or a `try` may not have run. */
bool py_is_bound(const PyTree *tree, const char *name, size_t offset);
