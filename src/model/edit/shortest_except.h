/* Exceptions: a few by facets, chosen greedily, and then the rest by name. */
#pragma once

#include "model/edit/match_goal.h"

/* Appends exceptions that take all of `strays`, which it empties, out of `task->inside`. Gives their cost. */
int shortest_except_find(const MatchGoal *task, GPtrArray *strays, GPtrArray *excepts);
