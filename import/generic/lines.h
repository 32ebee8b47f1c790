/* One test a line: pytest node ids or names as pytest-skip reads them, and Mesa's "name,Status". */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_lines;
