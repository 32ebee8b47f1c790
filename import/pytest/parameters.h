/* Tells a condition on a test's own parameters, which is the same on every machine, from any other. */
#pragma once

#include "import/pytest/names.h"
#include "model/match/condition.h"

/* Starts the names of a function's body. `classes` are the PY_CLASS nodes around it. */
void parameters_enter_function(Names *names, const PyNode *function, const GPtrArray *classes);
void parameters_leave_function(Names *names);
/* `is_everywhere` tells whether every machine gets to this assignment. */
void parameters_note_assignment(Names *names, const PyNode *target, const PyNode *value, bool is_everywhere);
/* For the heading of a `for`. Tells whether every machine loops alike. */
bool parameters_note_loop(Names *names, const char *heading);

/* Where the expression may have the `wanted` truth for some of the test's parameters. Which those are shows
 * only when the test runs. */
Condition *parameters_condition_of(const Names *names, const PyNode *node, bool wanted);
