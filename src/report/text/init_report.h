/* What `init` wrote, and what to do next. */
#pragma once

#include "ops/starter/starter.h"

void init_print_text(const char *path, const Starter *starter, const char *program);
