/* The scan of a Python file, by way of the cache. */
#pragma once

#include "base/sources.h"
#include "import/pytest/scan_record.h"

/* It may lack the definitions and the star imports, which are large, and needed of few files. Fails if the
 * file cannot be read, or does not parse. */
MarkScan *mark_scan_file(Sources *sources, const char *path, GError **error);
/* It may have only those. NULL on any fault. */
MarkScan *mark_scan_exports(Sources *sources, const char *path);
