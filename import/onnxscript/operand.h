/* What an expression in a matcher stands for: a constant, or a part of the sample by its facet. */
#pragma once

#include "import/syntax/python.h"

typedef enum {
    OPERAND_UNKNOWN,
    OPERAND_CONSTANT,
    OPERAND_ARGUMENT, /* of any type, which the facet `.type` tells */
    OPERAND_COUNT,    /* a length or a size */
    OPERAND_DTYPE,    /* of a tensor */
    OPERAND_SHAPE,    /* `text` is the facet of its tensor */
    OPERAND_ARGS,
    OPERAND_KWARGS,
} OperandKind;

typedef struct {
    OperandKind kind;
    const char *text;       /* a facet, or a constant's value */
    const char *type;       /* of a constant, as `.type` would give it */
    const PyNode *fallback; /* the constant that kwargs.get() gives for a missing argument */
    bool may_be_missing;
} Operand;

/* `sample` is the name of the lambda's parameter. */
Operand operand_read(PyTree *tree, const PyNode *node, const char *sample);
/* The constant that an argument which may be missing is then. */
Operand operand_fallback(PyTree *tree, Operand argument);
/* sample.kwargs[name], for a `name` that is written out. */
Operand operand_keyword(PyTree *tree, const PyNode *name);
Operand operand_length(PyTree *tree, Operand operand);
Operand operand_size(PyTree *tree, Operand shape, int axis);
