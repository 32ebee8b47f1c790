/* Turns the results that a reader gives into rows. */
#pragma once

#include "ops/project.h"
#include "results/result.h"

/* Adds a result and its samples to `rows`. Its test gets a ticket from `numbers` or, if that is NULL, a
 * number in the project's history. */
bool result_rows_append(Project *project, TestNumbers *numbers, const Result *result, GArray *rows,
                        GError **error);
