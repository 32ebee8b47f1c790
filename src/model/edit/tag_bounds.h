/* Finds the few tags that tell some environments from others. */
#pragma once

#include "model/judge/environment.h"
#include "model/match/condition.h"

/* Either a version's limit, or a list of values. */
typedef struct {
    const char *key;
    Relation relation; /* RELATION_EQUAL for a list */
    GPtrArray *values; /* lent by the environments */
} TagBound;

/* Of TagBound: together they hold every environment of `inside`, and as few of `outside` as they can.
 * Versions that lie between the two sets are held. Takes those that are shut out from `outside`. */
GArray *tag_bounds_around(const GPtrArray *inside, GPtrArray *outside);
/* The same for one environment, but versions in between are not held. */
GArray *tag_bounds_from(const Environment *inside, GPtrArray *outside);

/* Its first value. A limit of 1.26.0 is given as 1.26. */
char *tag_bound_value(const TagBound *bound);
Condition *tag_bound_condition(const TagBound *bound);
