/* What an entry's reason and comments mean: that it is to be kept, or that a pass may not answer it. */
#pragma once

#include "model/match/doubt_words.h"

/* Sets `doubt`, and `is_kept` and `by_design` for a comment `unskip: keep`. */
void entry_read_remarks(Entry *entry, const DoubtWords *words);
