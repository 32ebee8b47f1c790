/* What a pull must know about all the results of a parcel, even if it takes only some of them. */
#pragma once

#include "base/error.h"
#include "model/history/history.h"

/* A set of tests takes a bit for each number below its highest. */
enum { SERVER_MOST_TESTS = 100 * 1000 * 1000 };

typedef struct {
    guint results;               /* with the samples */
    guint counts[OUTCOME_COUNT]; /* as run_count() gives them */
    Unpulled *contents;          /* its tests, by the server's numbers, and their facets' keys */
} RunOutline;

/* The run's rows have the server's numbers for their tests, and those of `history` for their facets. */
GString *run_outline_pack(const char *parcel_name, const Run *run, const History *history);
/* The bytes come from another machine, so all of them are checked. */
bool run_outline_unpack(const char *parcel_name, GBytes *bytes, RunOutline *outline, GError **error);
void run_outline_clear(RunOutline *outline);
