/* Trims the stored history without changing a verdict. */
#pragma once

#include "ops/project.h"

typedef struct {
    guint runs_removed, runs_trimmed, runs_left;
    guint64 results_removed;
} Collected;

bool gc_history(Project *project, guint keep, bool dry_run, Collected *collected, GError **error);
