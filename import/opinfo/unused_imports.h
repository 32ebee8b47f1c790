/* Imports that an edit has left without a use. */
#pragma once

#include "import/syntax/python.h"

/* Deletes those that only the changes so far made unused. One with a `noqa` is there for other files, and
 * stays.
 */
void unused_imports_delete(const PyTree *tree, Splices *splices);
