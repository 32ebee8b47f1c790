/* Takes googletest's marks out of a file. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

bool gtest_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
