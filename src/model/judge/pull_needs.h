/* Which entries cannot be judged, because a pull has left out results that bear on them. */
#pragma once

#include "model/judge/history_index.h"

typedef enum {
    NEEDS_NO_PULL,
    NEEDS_PULL,        /* which takes the tests that the registry is about */
    NEEDS_PULL_OF_ALL, /* only every test's results can show that it is dead */
} PullNeed;

/* Whether results of the test, or of a twin, were left out. */
bool pull_needs_lacks(const HistoryIndex *index, guint32 test);
/* Adds the test and its twins. */
void pull_needs_want(const HistoryIndex *index, guint32 test, TestSet *wanted);
/* By entry index: a test that lacks results and that the entry may cover, or 0. Adds all such to `wanted`. */
guint32 *pull_needs_find_covered(const HistoryIndex *index, TestSet *wanted);
/* A facet that the entry names, and whose values in the results that were left out are unknown; or NULL. */
const char *pull_needs_find_key(const HistoryIndex *index, const Entry *entry);
