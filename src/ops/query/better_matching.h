/* Tries a list with other values of `matches` and `against`, to find those under which it fits the tests. */
#pragma once

#include "ops/project.h"

typedef struct {
    Matching matches;
    Against against;
    guint matching; /* entries that match a known test */
} MatchingTrial;

/* The narrowest that matches most. The account is of a described list, or of the format `lines`. */
MatchingTrial better_matching_find(const Project *project, const Account *account);
