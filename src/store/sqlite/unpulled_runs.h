/* The part of a run's header that says what was not pulled. */
#pragma once

#include "store/sqlite/sql.h"

void unpulled_runs_load(Store *store, Run *run);
void unpulled_runs_save(Store *store, const Run *run);
/* Damage if a run names a test that the history lacks. */
void unpulled_runs_check(Store *store, const History *history);
