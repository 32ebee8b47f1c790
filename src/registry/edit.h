/* Edits the entries of a YAML registry in place. */
#pragma once

#include "base/splice.h"
#include "model/edit.h"

/* The entries of `edits` are all written in, or to be added to, the text of `splices`. */
bool registry_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
