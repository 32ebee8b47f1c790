/* Finds a short `match` and `except` that hold some points and leave others out. */
#pragma once

#include "model/edit/match_goal.h"

/* Gives the match, and appends the exceptions. */
Selector *shortest_match_find(const MatchGoal *task, GPtrArray *excepts);

/* The facets of the points that describe tests, best first. `unusable` may be NULL. */
GPtrArray *shortest_match_keys(const GPtrArray *points, GHashTable *unusable);
