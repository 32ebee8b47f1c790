/* What the conditions of googletest's and lit's marks share. */
#pragma once

#include "model/match/condition.h"

/* `system` is windows, linux, darwin or freebsd. NULL for any other. */
Condition *mark_condition_of_system(const char *system);
/* Takes the condition, and gives NULL for "always". A pass under one side of an `or` says nothing about the
 * other, so such a condition becomes unknown where it holds. `written` is how the file has it. */
Condition *mark_condition_finish(Condition *condition, const char *written);
