/* Narrows an entry to the environments in which its tests still need it. */
#pragma once

#include "model/edit/narrow_rules.h"

/* `cells` are those of the tests that the edit keeps, in the order of their tests. Adds to the edit what
 * frees as many of them as the rules allow. If the list cannot say that, and the edit frees nothing else, it
 * is refused. */
void narrow_environments(const HistoryIndex *index, const GPtrArray *cells, const NarrowRules *rules,
                         Edit *edit);
