/* Finds the definition that a test comes from, and the other tests that come from it. */
#pragma once

#include "import/syntax/python.h"
#include "model/edit/list_addition.h"

typedef struct {
    const PyNode *class; /* NULL for a function of the module */
    const PyNode *function;
    GPtrArray *tests;  /* of FailedTest */
    GPtrArray *others; /* of Point */
} FailedMethod;

/* An array of FailedMethod. Refuses the tests that the file does not define. */
GArray *pytorch_failed_methods(const PyTree *tree, const ListAddition *addition);
