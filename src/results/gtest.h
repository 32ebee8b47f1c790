/* What googletest's JSON and XML reports share. */
#pragma once

#include "results/result.h"

/* Where googletest puts a failure of a global environment, which any test may have caused. */
#define GTEST_GLOBAL_SUITE "NonTestSuiteFailure"

/* After GTEST_SKIP() or a fatal failure in a global environment, no test starts, and each is reported as
 * passed. Only its own timestamp, which may be NULL, gives it away. */
bool gtest_never_started(const char *timestamp);
/* Turns the pass of such a test into a skip. */
void gtest_correct_unstarted(Result *result);
