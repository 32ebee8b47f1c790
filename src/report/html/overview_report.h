/* The output of `report`. */
#pragma once

#include "ops/query/overview.h"

/* One page that needs no other file; its style and script are in page/. The overview has its details. */
void overview_print_html(const Overview *overview);
void overview_print_markdown(const Overview *overview);
void overview_print_json(const Overview *overview);
