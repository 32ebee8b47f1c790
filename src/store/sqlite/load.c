/* Loading a history, and serving its results and failures afterwards. */
#include "base/text.h"
#include "store/sqlite/blocks.h"
#include "store/sqlite/headers.h"
#include "store/sqlite/unpulled_runs.h"

static gint64 count_rewrites(Store *store)
{
    return sql_run(store, "SELECT value FROM setting WHERE name = 'rewrites'", "");
}

/* Returns whether the lock is newly taken. */
static bool lock_for_reading(Store *store)
{
    bool is_unlocked = sqlite3_get_autocommit(store->db);
    if (is_unlocked)
        sql_script(store, "BEGIN");
    return is_unlocked;
}

void store_pause_reading(Store *store)
{
    /* This also ends the transaction of a store that has a fault. */
    if (store && store->mode == STORE_READ && !sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "COMMIT", NULL, NULL, NULL);
}

static void check_rows(Store *store, const GArray *rows)
{
    guint32 test_end = history_test_end(store->loaded);
    guint32 facets_end = history_facets_end(store->loaded);
    const Test *tests = history_test(store->loaded, 0);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows_at(rows, i);
        if (row->test >= test_end || !tests[row->test].id)
            sql_damaged(store, "a result has no test");
        if (row->facets && (row->facets >= facets_end || !history_facets(store->loaded, row->facets)))
            sql_damaged(store, "a set of facets is missing");
    }
}

static bool move_window(void *data, const Run *run, guint32 test, guint size, RowWindow *window,
                        GError **error)
{
    Store *store = data;
    if (lock_for_reading(store) && count_rewrites(store) != store->rewrites && !store->error)
        error_set(&store->error, "another process changed the history while it was being read; try again");
    blocks_move_window(store, run->number, test, size, window);
    if (store->loaded)
        check_rows(store, window->rows);
    return sql_check(store, error);
}

History *store_load_headers(Store *store, GError **error)
{
    g_autoptr(History) history = history_new();
    lock_for_reading(store);
    store->rewrites = count_rewrites(store);
    store->loaded = NULL;
    headers_load(store, history);
    history_set_row_source(history, (RowSource){.move = move_window, .data = store});
    return sql_check(store, error) ? g_steal_pointer(&history) : NULL;
}

static void put_test(void *history, guint32 number, const Test *test)
{
    history_put_test(history, number, test);
}

static void load_facet_sets(Store *store, History *history)
{
    sqlite3_stmt *row = sql_query(store, "SELECT id, json FROM facet_set", "");
    while (sql_step(store, row)) {
        gint64 number = sqlite3_column_int64(row, 0);
        if (number < 1 || number >= SQL_MOST_NUMBER) {
            sql_damaged(store, "a number is out of range");
            continue;
        }
        Facets *facets = facets_new();
        sql_parse_facets(store, sql_text(row, 1), facets);
        history_put_facets(history, (guint32)number, facets);
    }
}

History *store_load(Store *store, GError **error)
{
    g_autoptr(History) history = store_load_headers(store, error);
    if (!history)
        return NULL;
    sql_visit_tests(store, put_test, history);
    load_facet_sets(store, history);
    unpulled_runs_check(store, history);
    if (!sql_check(store, error))
        return NULL;
    store->loaded = history;
    return g_steal_pointer(&history);
}

static bool load_failure(void *data, guint32 number, Failure *failure, GError **error)
{
    Store *store = data;
    sqlite3_stmt *row =
        sql_query(store, "SELECT message, text FROM failure WHERE id = ?", "i", (gint64)number);
    if (sql_step(store, row)) {
        failure->message = g_utf8_make_valid(text_or(sql_text(row, 0), ""), -1);
        failure->text = g_utf8_make_valid(text_or(sql_text(row, 1), ""), -1);
    } else {
        sql_damaged(store, "a failure's text is missing");
    }
    sqlite3_reset(row);
    return sql_check(store, error);
}

FailureSource store_failures(Store *store)
{
    return (FailureSource){load_failure, store};
}
