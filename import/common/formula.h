/* Builds conditions out of Python's, with constants folded. Each function takes the conditions that it is
 * given. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

Condition *formula_true(void);
Condition *formula_false(void);
Condition *formula_constant(bool truth);
/* These two only look. */
bool formula_is_true(const Condition *condition);
bool formula_is_false(const Condition *condition);

/* Keeps the node's source. */
Condition *formula_unknown(const PyTree *tree, const PyNode *node);
Condition *formula_not(Condition *operand);
Condition *formula_and(Condition *left, Condition *right);
Condition *formula_or(Condition *left, Condition *right);
Condition *formula_choose(Condition *condition, Condition *then, Condition *otherwise);

typedef Condition *(*TestTranslator)(PyTree *tree, const PyNode *node, const void *data);

/* Translates `and`, `or`, `not`, True and False, and leaves the rest to `translate`. */
Condition *formula_from_python(PyTree *tree, const PyNode *node, TestTranslator translate, const void *data);
