/* Shrinks a regex over names, in the syntax that Python, C++ and PCRE share. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What becomes of the tests that the regex covers and no run has shown. */
typedef enum { UNSEEN_MAY_GO, UNSEEN_STAY } Unseen;

/* The shortest regex for a search that finds the kept names and no freed one; NULL if there is none. Both
 * arrays are sorted, and `freed` is not empty. */
char *regex_narrow(const char *regex, const GPtrArray *kept, const GPtrArray *freed, Unseen unseen);
/* A regex for just these names, without its `^`: test_(?:abs|neg)_cpu$ */
char *regex_of_names(const GPtrArray *names);
/* Python takes flags such as (?i) only at the very start. */
bool regex_can_be_wrapped(const char *regex);
