/* Holds a foreign list that was given new entries against the failures that they are for. */
#pragma once

#include "model/edit/list_addition.h"
#include "ops/project.h"

typedef struct {
    Project *project;
    const Run *run;
    const GPtrArray *known; /* of Point: the run's results, and the history's other tests */
    const GPtrArray *tests; /* of FailedTest, whose points are among those */
} AdditionGoal;

/* For ListAddition.others. */
GPtrArray *addition_goal_others(const AdditionGoal *goal);

/* Refuses each test that `after` does not excuse, or whose new entry covers too much, and all of them if an
 * old entry differs. Maps each new entry to the array of tests that it covers. */
GHashTable *addition_check(const AdditionGoal *goal, const ListAddition *addition, Registry *after,
                           GError **error);
