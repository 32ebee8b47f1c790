/* What `init` wrote, and what to do next. */
#pragma once

#include "ops/starter/starter.h"

void init_print_text(const char *path, const Starter *starter, const char *program);
/* For a registry that exists, and is not changed. `lists` has FoundLists. */
void init_print_includes(const char *path, const GPtrArray *lists, const char *program);
