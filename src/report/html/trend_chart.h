/* The HTML report's charts of masked tests over time. */
#pragma once

#include "ops/query/overview.h"

void html_print_trends(const Overview *overview);
