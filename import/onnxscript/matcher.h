/* Translates a matcher lambda into a condition on a sample's facets. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

/* The condition is true or false only where Python's matcher is. */
Condition *onnxscript_matcher(PyTree *tree, const PyNode *matcher);
