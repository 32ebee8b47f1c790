/* A mark as it stands in its file, for the detail pane. */
#pragma once

#include "base/sources.h"
#include "model/match/entry.h"
#include "tui/page.h"

void source_lines_quote(Sources *sources, const Entry *entry, Page *page);
