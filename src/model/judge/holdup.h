/* What keeps an entry from going, and where. */
#pragma once

#include "model/judge/verdict.h"

/* One environment's part in it. */
typedef struct {
    const Environment *environment;
    guint failing, unstable, unproven; /* cells; each counts once */
    bool lacks_census;
} Holdup;

/* Of Holdup, in the order of the environments. None for an entry that is stale or meant to stay. */
GArray *holdups_of(const Assessment *assessment);
/* The cell that best shows what more runs could settle, or NULL. */
const Cell *assessment_obstacle(const Assessment *assessment);

typedef struct {
    const Environment *environment;
    guint failing, unproven; /* entries */
} HeldEntries;

/* Of HeldEntries, by environment index; `environment` is NULL where none is held. An entry whose tests fail
 * or lack proof everywhere is held back by no one place. */
GArray *holdups_count_entries(const Judgement *judgement, const GPtrArray *assessments);
