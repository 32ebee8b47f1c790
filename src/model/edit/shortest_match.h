/* Finds a short `match` and `except` that hold some points and leave others out. */
#pragma once

#include "model/edit/edit.h"

typedef struct {
    const GPtrArray *inside, *outside; /* of Point */
    const Selector *base;              /* holds all of both; the result is never wider */
    const GPtrArray *keys;             /* the facets that may be used besides `test`, best first */
    bool may_restrict;                 /* else `match` stays, and only exceptions are found */
    bool keeps_configs;                /* `match` never gains or changes a `config` */
    bool needs_clause;                 /* `match` must gain one */
} MatchGoal;

/* Gives the match, and appends the exceptions. */
Selector *shortest_match_find(const MatchGoal *task, GPtrArray *excepts);

/* The facets of the points that describe tests, best first. `unusable` may be NULL. */
GPtrArray *shortest_match_keys(const GPtrArray *points, GHashTable *unusable);
