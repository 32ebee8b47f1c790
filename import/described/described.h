/* The formats that need a description in the registry. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_pattern;
extern const ListFormat format_data;
extern const ListFormat format_strings;
