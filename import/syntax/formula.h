/* The text of a `when`, put together from parts, with constants folded and no needless parentheses. */
#pragma once

#include "import/syntax/python.h"

typedef enum { FORMULA_OR, FORMULA_AND, FORMULA_LEAF, FORMULA_TRUE, FORMULA_FALSE } FormulaKind;

typedef struct {
    FormulaKind kind;
    const char *text; /* lives as long as the tree */
} Formula;

/* A text that lives as long as the tree. */
const char *formula_text(PyTree *tree, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define formula_leaf(tree, ...) ((Formula){FORMULA_LEAF, formula_text(tree, __VA_ARGS__)})
const char *formula_quote(PyTree *tree, const char *text);

Formula formula_constant(bool truth);
Formula formula_unknown(PyTree *tree, const PyNode *node);
Formula formula_not(PyTree *tree, Formula operand);
Formula formula_and(PyTree *tree, Formula left, Formula right);
Formula formula_or(PyTree *tree, Formula left, Formula right);
Formula formula_choose(PyTree *tree, Formula condition, Formula then, Formula otherwise);

/* Translates `and`, `or`, `not`, True and False, and leaves the rest to `translate`. */
Formula formula_from_python(PyTree *tree, const PyNode *node,
                            Formula (*translate)(PyTree *, const PyNode *, const void *), const void *data);
