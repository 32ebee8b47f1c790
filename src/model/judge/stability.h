/* Whether a cell's recent results can be relied on. */
#pragma once

#include "model/judge/observation.h"

/* Sets the cell's `recent` and `stability`. */
void stability_judge(const GArray *observations, const Lineage *lineage, Cell *cell);
