/* The scan of a Python file, by way of the cache. */
#pragma once

#include "base/sources.h"
#include "import/pytest/scan.h"

/* Fails if the file cannot be read, or does not parse. */
MarkScan *mark_scan_file(Sources *sources, const char *path, GError **error);
