/* Translates the Python with which PyTorch's tests and onnxscript's switch a mask on into a condition on a
 * run's tags. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

/* What is not about a version, the system or CUDA is unknown. */
Condition *torch_condition_of(PyTree *tree, const PyNode *condition);
