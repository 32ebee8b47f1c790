/* A catalog: a table with a header, which gives facets to tests by the value in its first column. */
#pragma once

#include "model/match/facet_rules.h"

/* Takes tabs, commas or semicolons between columns, and cells quoted as spreadsheets quote them. */
bool catalog_load(FacetRules *rules, const char *path, const char *text, GError **error);
