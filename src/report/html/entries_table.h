/* The HTML report's table of entries. */
#pragma once

#include "ops/query/overview.h"

void html_print_entries(const Overview *overview);
