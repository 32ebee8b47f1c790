/* The points that a `match` and its exceptions are to hold, and to leave out. */
#pragma once

#include "model/edit/point_index.h"

typedef struct {
    const GPtrArray *inside, *outside; /* of Point */
    const Selector *base;              /* holds all of both; the result is never wider */
    const GPtrArray *keys;             /* the facets that may be used besides `test`, best first */
    bool may_restrict;                 /* else `match` stays, and only exceptions are found */
    bool keeps_configs;                /* `match` never gains or changes a `config` */
    bool needs_clause;                 /* `match` must gain one */
    const PointIndex *index;           /* that gave `outside`; NULL if each point there stands for itself */
} MatchGoal;
