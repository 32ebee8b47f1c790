/* Chromium's rule: of the lines whose tags hold, a whole name wins, and else the longest glob. */
#pragma once

#include "import/described/meaning.h"

/* Gives each glob's entry an exception for the lines that win over it. `meanings` is by string, and those
 * without an entry are passed over. */
void longest_wins_apply(const ListScan *scan, const GArray *meanings);
