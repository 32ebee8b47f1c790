/* Where a test stands in its suite, as far as lit's configuration files tell without being run. */
#pragma once

#include "base/sources.h"
#include "model/match/selector.h"

typedef struct {
    char *suite;               /* NULL if its name is computed */
    char *path;                /* from the suite's folder; NULL if the file is in no suite */
    GPtrArray *local_features; /* those that a lit.local.cfg adds or removes */
    bool has_computed_features;
} LitPlace;

LitPlace lit_place_find(Sources *sources, const char *file);
void lit_place_clear(LitPlace *place);
/* Whether the feature may be otherwise here than lit says of the whole suite. */
bool lit_place_may_change(const LitPlace *place, const char *feature);
void lit_place_select(const LitPlace *place, Selector *match);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LitPlace, lit_place_clear)
