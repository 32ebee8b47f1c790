/* The editor of torch-mlir's list, and of a file that it imports names from. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

bool torch_mlir_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
