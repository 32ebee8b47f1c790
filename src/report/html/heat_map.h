/* The HTML report's heat map of two facets. */
#pragma once

#include "ops/query/overview.h"

void html_print_heat_map(const HeatMap *map);
