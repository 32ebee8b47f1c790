/* Finds the marks within an expression. */
#pragma once

#include "import/pytest/walk.h"

/* For a value that stands where marks belong: one, a display of them, or a choice between those. */
void scan_mark_value(Walk *walk, const PyNode *value, MarkPlace place);
/* For any other: it finds the marks of `pytest.param`, and reports masks that stand elsewhere. */
void scan_expression(Walk *walk, const PyNode *node);
/* A quick test: without one of a few words, a piece of source has no mark but decorators and `pytestmark`. */
bool scan_may_find(const Walk *walk, const PyNode *node);
