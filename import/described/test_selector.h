/* Turns a list's string into a match on tests, as its harness would use it. */
#pragma once

#include "model/match/description.h"
#include "model/match/selector.h"

/* Only a regex can fail. */
bool select_tests(Selector *match, Matching matches, Against against, const char *text, GError **error);
/* Adds the clause for a `suite` or a `name` that is written apart. */
bool select_facet(Selector *match, const char *key, Matching matches, const char *text, GError **error);
/* Limits the match to the tests of a Python file, from whichever folder they are run. */
void select_file(Selector *match, const char *path);
/* Limits the match to the tests that have this pytest parameter. */
void select_parameter(Selector *match, const char *parameter);

/* Why the harness would take the string for something else than a name, or NULL. */
const char *select_find_oddity(Matching matches, Against against, const char *text);
/* The text of a glob before its first wildcard; all of it if it has none. */
size_t glob_start_length(Matching matches, const char *glob);
