/* What is known about a run, apart from its results and its entry set, as the JSON of a parcel's header. */
#pragma once

#include "base/error.h"
#include "model/history/run.h"

enum { MOST_FACET_VALUES = 10000 };

Json *run_to_json(const Run *run);
/* The JSON comes from another machine, so all of it is checked. The run has no rows yet. */
Run *run_from_json(Json *root, GError **error);
/* Adds the facets that facets_to_json() wrote. False for any other JSON. */
bool facets_add_checked_json(Facets *facets, Json *object);
