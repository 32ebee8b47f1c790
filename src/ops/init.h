/* Writes a first registry. */
#pragma once

#include "base/error.h"

/* Refuses to overwrite. `found` gets the paths of the lists that it includes. */
bool init_registry(const char *path, GPtrArray *found, GError **error);
