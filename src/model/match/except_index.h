/* Finds the `except`s that a test may meet, among the thousands that an allow-list gives one entry. */
#pragma once

#include "model/match/selector.h"

typedef struct ExceptIndex ExceptIndex;

/* NULL if there are few enough to try them all. Lends the selectors. */
ExceptIndex *except_index_new(const GPtrArray *excepts);
void except_index_free(ExceptIndex *index);
/* Whether any of them matches. `index` may be NULL, and is passed by once their number has changed. */
Truth excepts_match(const GPtrArray *excepts, ExceptIndex *index, const Subject *subject);
