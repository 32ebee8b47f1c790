/* The literal text that a pattern needs, as a few ways to match. A value that fits none of them cannot match,
 * while one that fits may still fail the pattern itself.
 *
 * A way is a glob for the start of a value, with OUTLINE_GAP for its wildcard. With `*` for that, the ways of
 * the regex `(add|sub)_v\d+_cpu$` are `*add_v*_cpu` and `*sub_v*_cpu`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* No UTF-8 text has this byte. */
#define OUTLINE_GAP "\xff"

typedef struct {
    char **ways;
    /* It has `.*`, but nothing that would make regex_search_broadly() slow or inexact. */
    bool is_chain;
} RegexOutline;

/* `regex` must be valid. With syntax that is not known here, its one way lets every value through. */
RegexOutline outline_of_regex(const char *regex);
bool outline_fits(char *const *ways, const char *value);
/* The ASCII text with which every value that fits starts; it may be empty. */
char *outline_prefix(char *const *ways);
