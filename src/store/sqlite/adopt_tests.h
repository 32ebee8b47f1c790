/* Finding the tests of arriving runs among the stored ones, and storing those that are new. */
#pragma once

#include "store/sqlite/sql.h"

/* The store's number for each of `test_numbers` that the runs use. The caller frees the array. */
guint32 *adopt_tests(Store *store, TestNumbers *test_numbers, const GPtrArray *runs, const FacetRules *rules);
