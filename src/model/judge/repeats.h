/* Tells the results that came again, under another name or time, from those of a new run. */
#pragma once

#include "model/history/history.h"

typedef struct Repeats Repeats;

Repeats *repeats_new(const History *history);
void repeats_free(Repeats *repeats);

/* Whether some other run has a file from the same source. */
bool repeats_concern(const Repeats *repeats, const Run *run);
/* Whether two sightings of one test may be a single execution of it. */
bool repeats_are_same(const Repeats *repeats, const Sighting *a, const Sighting *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repeats, repeats_free)
