/* What the search for a `match` and the search for exceptions share. */
#pragma once

#include "model/edit/edit.h"

/* A name counts for more than a value that describes a kind of test. */
enum { COST_OF_CLAUSE = 2, COST_OF_VALUE = 2, COST_OF_NAME = 3, COST_OF_EXCEPT = 1 };

int match_value_cost(const char *key);
int match_cost(const Selector *selector);

/* Adds the set of `values`, as a range if they are opsets and one leaves out all of `barred`. A range is open
 * at an end with nothing barred beyond it, unless `closed`. */
void match_add_values(Selector *selector, const char *key, GHashTable *values, GHashTable *barred,
                      bool closed);

static inline GHashTable *value_set_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}
