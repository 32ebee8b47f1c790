/* What `gc` removed, or would remove. */
#pragma once

#include "ops/share/gc.h"

void gc_print_text(const Collected *collected, bool dry_run);
void gc_print_json(const Collected *collected);
