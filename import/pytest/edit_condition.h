/* What can be said about the conditions of an `if` from their text alone. */
#pragma once

#include "import/pytest/edit_file.h"

/* The source of the opposite condition. */
char *branch_negated(const ParsedFile *file, const PyNode *condition);
/* The source of a condition that holds if `first` does not and `second` does, to stand in place of `first`.
 * NULL if it would be hard to read. */
char *branch_unless(const ParsedFile *file, const PyNode *first, const PyNode *second);
/* Whether the two surely never hold together, as they ask for different values of one thing. */
bool branches_exclude(const ParsedFile *file, const PyNode *first, const PyNode *second);
