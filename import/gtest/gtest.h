/* googletest's marks: DISABLED_ in a name, and GTEST_SKIP() in a test's body. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_gtest;
