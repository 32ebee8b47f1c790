/* The format `strings` in Python: the literals of a variable, or the first arguments of a call. */
#pragma once

#include "import/described/list_scan.h"

bool scan_python(ListScan *scan, GError **error);
