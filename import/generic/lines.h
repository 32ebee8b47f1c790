/* One test a line: pytest node ids or names as pytest-skip reads them, and Mesa's "name,Status". */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_lines;

/* Matches what a line means that has only a test's name. False if the line would not be read as that. */
bool lines_select_plain(Selector *match, const char *name);
