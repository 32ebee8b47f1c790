/* A catalog: a table with a header, which gives facets to tests by the value in its first column. */
#pragma once

#include "model/match/registry.h"

/* Takes tabs, commas or semicolons between columns, and cells quoted as spreadsheets quote them. */
bool catalog_load(Registry *registry, const char *path, const char *text, GError **error);
