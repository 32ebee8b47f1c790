/* Frees tests in some environments while other tests stay covered there. Only YAML can say that. */
#pragma once

#include "model/edit/narrow_rules.h"

/* Both arrays hold cells of the edit's kept tests, in the order of those tests. */
void except_cells(const HistoryIndex *index, const GPtrArray *to_free, const GPtrArray *staying,
                  const NarrowRules *rules, Edit *edit);
