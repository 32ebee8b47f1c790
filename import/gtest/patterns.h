/* The names that a mark's tests have in googletest's reports, and in ctest's. */
#pragma once

#include "import/gtest/marks.h"
#include "model/match/selector.h"

void gtest_patterns_add(const CppSource *source, const GtestMark *mark, Selector *match);
