/* Removes, narrows and demotes decorators. */
#pragma once

#include "import/syntax/python.h"
#include "model/edit/edit.h"

/* Each decorator from its `@`. */
Listing pytorch_decorator_lines(const PyTree *tree, const PyNode *decorators);
bool pytorch_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
