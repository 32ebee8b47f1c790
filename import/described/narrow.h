/* Shrinks a string of a described list to the tests that still need it. */
#pragma once

#include "import/described/wording.h"

/* Rewrites the string, or puts one for each kept test in its place, or refuses the edit. */
void described_narrow(const Wording *wording, const ListedString *string, Edit *change, Splices *splices);
