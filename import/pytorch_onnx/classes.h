/* Finds the classes that run a method: PyTorch copies one class for each opset and mode. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/entry.h"

/* The decorators that make several tests of one function; ends with NULL. */
extern const char *const pytorch_test_generators[];

/* The statements of a block, with those under its `if`, `for`, `with` and `try` in place of them. */
GPtrArray *pytorch_statements(const PyNode *block);
bool pytorch_is_decorated(const PyNode *definition, const char *const *names);
/* A regex for the suites that run `method` (NULL for any) as `class` defines it: the class, its subclasses
 * and its generated copies. With no class, the suite of the module's own functions. It sets
 * the `module` of the source, whose file must be set. */
char *pytorch_suite_regex(const PyTree *tree, const PyNode *class, const char *method, EntrySource *source);
