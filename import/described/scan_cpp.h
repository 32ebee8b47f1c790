/* The format `strings` in C and C++: the literals that a variable starts with or is given, those that a
 * function returns in braces, or the first arguments of a call. */
#pragma once

#include "import/described/list_scan.h"

bool scan_is_for_cpp(const char *path);
bool scan_cpp(ListScan *scan, GError **error);
