/* Translates `enabled_if` into a condition on a run's tags. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

/* What is not about a version, the system or CUDA is unknown. */
Condition *onnxscript_enabled_if(PyTree *tree, const PyNode *condition);
