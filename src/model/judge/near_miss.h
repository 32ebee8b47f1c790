/* An entry that misses a test by a hair is mistyped or misread, and not dead. */
#pragma once

#include "model/judge/history_index.h"

typedef struct {
    const Entry *entry;
    const GPtrArray *environments; /* those that it is judged in */

    /* What was found. */
    char *why;             /* NULL if there is no near miss */
    guint32 test;          /* 0 if it is a facet's value that it misses */
    guint32 unpulled_test; /* one that it may miss narrowly, as only its results would tell; or 0 */
} NearMiss;

/* Fills in each NearMiss of the array. Their entries match no test. Every unpulled test that it would have
 * looked at is added to `wanted`. */
void near_misses_find(const HistoryIndex *index, GArray *misses, TestSet *wanted);
