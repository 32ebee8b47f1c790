/* Follows the names that a file imports to the files that define them. */
#pragma once

#include "base/sources.h"
#include "import/pytest/scan_record.h"

typedef struct Linker Linker;

Linker *linker_new(Sources *sources);
void linker_free(Linker *linker);
/* Scans each file once. The scan is lent. */
const MarkScan *linker_scan(Linker *linker, const char *path, GError **error);
/* What a use in that file means. Sets `defining_path` to the file that has the definition; it is lent. */
MaskMeaning linker_meaning_of(Linker *linker, const char *path, const MarkUse *use,
                              const char **defining_path);
