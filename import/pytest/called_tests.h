/* Finds the tests that a file calls like functions. A mask that raises stops such a caller too, and pytest's
 * collection does not show it. */
#pragma once

#include <glib.h>

/* Stands before the name where an override calls the method that it overrides. */
#define CALLED_BY_OVERRIDE "super."

/* Adds each name once. */
void called_tests_find(const char *source, GPtrArray *names);
