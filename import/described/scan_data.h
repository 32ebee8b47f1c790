/* The format `data`: the strings at a path in YAML, JSON or JSON with comments. */
#pragma once

#include "import/described/list_scan.h"

bool scan_data(ListScan *scan, GError **error);
