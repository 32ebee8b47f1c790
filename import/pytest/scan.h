/* Walks one Python file, and notes its marks. */
#pragma once

#include "import/pytest/scan_record.h"

/* Fails if the text does not parse. `path` is only for the message. */
MarkScan *mark_scan_text(const char *path, const char *text, GError **error);
