/* Statements for the files of this folder. The first error sticks to the store and makes every later
 * statement do nothing, so a function checks once, at its end. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db;
    char *path;
    GError *error;
    GHashTable *statements; /* by the address of their text */
    StoreMode mode;
    gint64 rewrites;       /* that setting, when the history was loaded */
    const History *loaded; /* if its tests were loaded, so that rows can be checked against them */
};

/* Prepares `sql`, a literal, on its first use, and binds one argument for each letter of `types`: i is a
 * gint64, n a gint64 where 0 is NULL, and t a string or NULL. Strings must outlive the stepping. */
sqlite3_stmt *sql_query(Store *store, const char *sql, const char *types, ...);
/* Whether there is another row. */
bool sql_step(Store *store, sqlite3_stmt *statement);
/* Steps once, and gives the first column of the row, or 0. */
gint64 sql_number(Store *store, sqlite3_stmt *statement);
void sql_script(Store *store, const char *sql);
const char *sql_text(sqlite3_stmt *statement, int column);

#define sql_run(store, ...) sql_number(store, sql_query(store, __VA_ARGS__))

/* Numbers index arrays, so one from a damaged file must not size them. */
enum { SQL_MOST_NUMBER = 1 << 27 };

void sql_visit_tests(Store *store, void (*visit)(void *data, guint32 number, const Test *test), void *data);

/* Adds the facets of a JSON object, which is damage if it is not one. */
void sql_parse_facets(Store *store, const char *text, Facets *facets);

/* Records damage that SQLite itself does not see. */
void sql_damaged(Store *store, const char *what);
/* Hands over the first error, if there was one. */
bool sql_check(Store *store, GError **error);
