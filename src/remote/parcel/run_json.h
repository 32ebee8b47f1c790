/* What is known about a run, apart from its results and its entry set, as the JSON of a parcel's header. */
#pragma once

#include "base/error.h"
#include "model/history/run.h"

enum { MOST_FACET_VALUES = 10000, PARCEL_MOST_JSON_DEPTH = 8 };

Json *run_to_json(const Run *run);
/* The JSON comes from another machine, so all of it is checked. The run has no rows yet. */
Run *run_from_json(Json *root, GError **error);
/* Reads what facets_to_json() wrote. NULL if the line is no set of facets, or is past their limits. */
Facets *facets_parse_checked(const char *line);
