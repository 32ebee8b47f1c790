/* The marks of pytest and unittest, where they stand in the source of tests. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_pytest;
