/* lit's marks: the XFAIL: and UNSUPPORTED: lines of a test. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_lit;
