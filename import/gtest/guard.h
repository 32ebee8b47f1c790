/* The condition under which the compiler sees a line. Only the macros for systems are understood. */
#pragma once

#include "import/syntax/cpp.h"
#include "model/match/condition.h"

/* NULL for "always". Either branch may be NULL, and both must hold. */
Condition *gtest_guard(const CppSource *source, const CppBranch *branch, const CppBranch *other);
