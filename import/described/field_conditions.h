/* The conditions that a listed string's fields put on its entry. */
#pragma once

#include "model/match/condition.h"

/* The run tag that holds a harness's own tags, with blanks or commas between them. */
#define HARNESS_TAGS "tags"

/* From the fields `requires`, `when` and `tags`. NULL if there are none. What is not understood is unknown.
 */
Condition *field_conditions_of(const Facets *fields);
/* A regex for a value of HARNESS_TAGS that has all these tags, which have blanks or commas between them. */
char *regex_of_tags(const char *tags);
