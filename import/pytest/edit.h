/* Deletes, narrows and demotes marks. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

bool pytest_marks_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
