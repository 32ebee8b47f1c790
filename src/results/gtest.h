/* What googletest's JSON and XML reports share. */
#pragma once

#include "results/result.h"

/* After GTEST_SKIP() or a fatal failure in a global environment, no test starts, and each is reported as
 * passed. Turns such a pass into a skip. `timestamp` is the test's own, and may be NULL. */
void gtest_correct_unstarted(Result *result, const char *timestamp);
