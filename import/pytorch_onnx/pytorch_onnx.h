/* The parts of the pytorch-onnx format: what a decorator means, which classes it reaches, and its edits. */
#pragma once

#include "import/formats.h"
#include "import/syntax/python.h"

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
} MaskKind;

/* NULL for a decorator, or any other expression, whose name does not say that it masks tests. */
const MaskKind *pytorch_mask_kind(const PyNode *decorator);
/* The argument that gives its opset or opsets, or NULL. */
const PyNode *pytorch_mask_opsets(const PyNode *decorator);
/* Its `when`; NULL if it always applies. */
char *pytorch_mask_condition(const PyTree *tree, const PyNode *decorator);

/* The statements of a block, with those under its `if`, `for`, `with` and `try` in place of them. */
GPtrArray *pytorch_statements(const PyNode *block);
bool pytorch_is_decorated(const PyNode *definition, const char *const *names);
/* A regex for the suites that run `method` (NULL for any) as `class` defines it: the class, its subclasses
 * and its generated copies. With no class, the suite of the module's own functions. */
char *pytorch_suite_regex(const PyTree *tree, const char *path, const PyNode *class, const char *method);

/* Each decorator from its `@`. */
Listing pytorch_decorator_lines(const PyTree *tree, const PyNode *decorators);
bool pytorch_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
