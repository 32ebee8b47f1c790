/* Translates a DecorateInfo's `active_if` into a condition on a run's tags. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

Condition *active_if_translate(PyTree *tree, const PyNode *node);
