/* Trims the stored history without changing a verdict. */
#pragma once

#include "ops/project.h"

typedef struct {
    guint runs_removed, runs_trimmed, runs_left;
    guint64 results_removed;
} Collected;

typedef struct {
    guint keep;
    bool dry_run;
} GcOptions;

bool gc_history(Project *project, GcOptions options, Collected *collected, GError **error);
/* Trims the project's history in memory, and gives the runs that lost results. */
GPtrArray *gc_choose(Project *project, guint keep, Collected *collected, GError **error);
