/* Deletes the items of lit's directives, and turns UNSUPPORTED into XFAIL. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

bool lit_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
