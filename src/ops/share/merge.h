/* Joins other histories into the project's, in one transaction. */
#pragma once

#include "ops/project.h"

typedef struct {
    guint added, extended, known; /* runs */
} Merged;

bool merge_histories(Project *project, const char *const *paths, Merged *merged, GError **error);
