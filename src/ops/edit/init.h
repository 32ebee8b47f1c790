/* Writes a first registry. */
#pragma once

#include "base/error.h"

/* Refuses to overwrite. `found` gets the paths of the lists that it includes, and `has_runner` whether it
 * sets `verify` up for pytest. */
bool init_registry(const char *path, GPtrArray *found, bool *has_runner, GError **error);
