/* The SQLite history. Nothing outside this folder knows SQL. */
#pragma once

#include "model/match/facet_rules.h"
#include "store/test_numbers.h"

typedef struct Store Store;

typedef enum { STORE_READ, STORE_WRITE } StoreMode;

/* For reading, a missing file is an empty history. For writing it is made, and the store holds the write
 * lock and one transaction, which store_free() rolls back unless it was committed. */
Store *store_open(const char *path, StoreMode mode, GError **error);
bool store_commit(Store *store, GError **error);
void store_free(Store *store);

/* The runs, tests and facet sets, numbered as in the store. The history reads results from the store as it
 * needs them, so the store must stay open while it is used. */
History *store_load(Store *store, GError **error);
/* The same without the tests and facet sets. */
History *store_load_headers(Store *store, GError **error);
/* Reading takes a lock that makes writers wait. This gives it up until results are next read, and that read
 * fails if stored results were changed meanwhile. */
void store_pause_reading(Store *store);
FailureSource store_failures(Store *store);

/* Runs whose rows are numbered as in another history. */
typedef struct {
    GPtrArray *runs;
    const History *history;
    TestNumbers *test_numbers; /* if it, and not the history, has the tests */
    const FailureSource *failures;
} Arrivals;

/* Stores the tests, facets and failures that the rows use, and gives the rows the store's numbers. `rules`
 * gives the facets that the SQL views show. */
bool store_adopt(Store *store, const Arrivals *arrivals, const FacetRules *rules, GError **error);
/* Inserts the run, and gives it a number, or updates it. */
bool store_save_header(Store *store, Run *run, GError **error);
bool store_save_rows(Store *store, const Run *run, GError **error);
/* Deletes the tests, facets and failures that no result uses. The tests stay while any run is partly pulled.
 */
bool store_sweep(Store *store, GError **error);
/* Gives free space back to the file system. Only after the commit. */
bool store_shrink(Store *store, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)
