/* Joins other histories into the project's, in one transaction. */
#pragma once

#include "ops/share/join.h"

bool merge_histories(Project *project, const char *const *paths, Merged *merged, GError **error);
