/* The registry that `init` wrote, the lists that it found, and what to do next. */
#pragma once

#include "base/error.h"

void init_print_text(const char *path, const GPtrArray *found, bool has_runner, const char *program);
