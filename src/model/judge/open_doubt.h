/* Whether the passes of an entry's tests answer its doubts. */
#pragma once

#include "model/judge/cell.h"
#include "model/match/doubt_words.h"

/* The gravest sign that these Cells do not answer, or NULL. */
const DoubtSign *open_doubt_find(const Entry *entry, const GArray *cells, const DoubtWords *words);
