/* Twins are one googletest test under its names with and without DISABLED_. Each name stays a test of its
 * own in the store and for entries, and they share their results. */
#pragma once

#include "model/history/history.h"

/* The test's own results, and its twins' as if they were its own. Names that meet in one run are different
 * tests, and share nothing. */
TestResults *twins_results(const History *history, guint32 test);
/* Whether the set has the test, or one of its twins. */
bool twins_are_any_in(const History *history, guint32 test, const TestSet *tests);
