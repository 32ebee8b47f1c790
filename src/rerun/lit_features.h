/* Tells a run which of the features that lit's marks name are available. */
#pragma once

#include "model/match/registry.h"
#include "rerun/survey.h"

/* Reads what `lit --show-suites` printed. */
void lit_features_read(const char *text, Survey *survey);
/* Adds the tags that `tags` lacks. One on which the suites of its entries disagree is left out. */
void lit_features_fill(const Survey *survey, const Registry *registry, Facets *tags);
