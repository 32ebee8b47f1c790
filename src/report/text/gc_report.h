/* What `gc` removed, or would remove. */
#pragma once

#include "ops/share/gc.h"

typedef struct {
    Collected here;
    const char *remote; /* NULL if none was trimmed */
    Collected there;
    bool dry_run;
} GcReport;

void gc_print_text(const GcReport *report);
void gc_print_json(const GcReport *report);
