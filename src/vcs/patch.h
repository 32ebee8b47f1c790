/* Patches as `git apply` takes them. */
#pragma once

#include "base/error.h"
#include "vcs/file_state.h"

/* Appends the patch that turns `before` into `after` in the file at `path`. */
bool patch_append(GString *patch, const char *path, const char *before, const char *after, GError **error);
void patch_append_creation(GString *patch, const char *path, const char *text);
void patch_append_deletion(GString *patch, const char *path, FileMode mode, const char *text);
