/* Patches as `git apply` takes them. */
#pragma once

#include "base/error.h"

/* Appends the patch that turns `before` into `after` in the file at `path`. */
bool patch_append(GString *patch, const char *path, const char *before, const char *after, GError **error);
