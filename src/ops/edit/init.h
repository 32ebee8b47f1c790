/* Writes a first registry. */
#pragma once

#include "base/error.h"
#include "ops/starter/starter.h"

/* Gives what it wrote. Refuses to overwrite. */
Starter *init_registry(const char *path, GError **error);
