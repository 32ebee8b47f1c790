/* Translates Python's tests of the system, the interpreter and a package's version into conditions on a run's
 * tags. */
#pragma once

#include "import/pytest/names.h"
#include "model/match/condition.h"

/* What is about anything else is unknown. */
Condition *machine_condition_of(const Names *names, const PyNode *node);
