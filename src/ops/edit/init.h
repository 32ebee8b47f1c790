/* Writes a first registry. */
#pragma once

#include "base/error.h"
#include "ops/starter/starter.h"

/* Gives what it wrote. `lists` are files and folders to include too, and end with NULL. Refuses to overwrite.
 */
Starter *init_registry(const char *path, const char *const *lists, GError **error);
/* Gives a FoundList for each, as the registry at `path` would include it. It only reads. */
GPtrArray *init_describe_lists(const char *path, const char *const *lists, GError **error);
