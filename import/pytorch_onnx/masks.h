/* What the decorators of pytorch_test_common.py, unittest and pytest mean. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/entry.h"

typedef enum {
    SCOPE_ALWAYS,
    SCOPE_BELOW_OPSET,
    SCOPE_ABOVE_OPSET,
    SCOPE_AT_OPSETS,
    SCOPE_SCRIPT, /* and below an opset, if it gives one */
    SCOPE_TRACE,
    SCOPE_UNKNOWN,
} MaskScope;

typedef struct {
    const char *name;
    Expect expect;
    MaskScope scope;
    int reason_position; /* -1 if it is given by keyword only */
    bool in_part, ignore_dtype, ignore_shape;
} DecoratorKind;

/* NULL for a decorator, or any other expression, whose name does not say that it masks tests. */
const DecoratorKind *pytorch_mask_kind(const PyNode *decorator);
/* Whether this code may mask tests without being a decorator, as a mark on a parameter does. */
bool pytorch_may_mask(const PyTree *tree, const PyNode *node);
/* The argument that gives its opset or opsets, or NULL. */
const PyNode *pytorch_mask_opsets(const PyNode *decorator);
/* Its `when`; NULL if it always applies. */
Condition *pytorch_mask_condition(const PyTree *tree, const PyNode *decorator);
