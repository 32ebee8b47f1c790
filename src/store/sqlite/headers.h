/* What is known of each run apart from its results: the tables `run`, `run_file` and `entry_set`. */
#pragma once

#include "store/sqlite/sql.h"

/* Adds every stored run to the history, without rows. */
void headers_load(Store *store, History *history);
/* Counts the tests of the runs that were stored before headers had counts. */
void headers_fill_counts(Store *store);
