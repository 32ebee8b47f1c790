/* One test a line: pytest node ids or names as pytest-skip reads them, and Mesa's "name,Status". */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_lines;

/* Matches what a line means that has only a test's name. */
void line_select_test(Selector *match, const char *test);
bool line_is_pattern(const char *line);
