/* The format `pattern`: each match of a regex in a text file is an entry. */
#pragma once

#include "import/described/list_scan.h"

bool scan_pattern(ListScan *scan, GError **error);
