/* The part of a survey that goes through every test. */
#pragma once

#include "model/judge/survey.h"

/* Fills `candidates`, and notes the facets that tests derive. Sets `shows_skips`, by run index, for the
 * complete runs that report a test under a skip entry. */
void survey_search(Survey *survey, bool *shows_skips);

/* Copies the keys that are not built in. */
void survey_add_keys(GHashTable *keys, const Facets *facets);
