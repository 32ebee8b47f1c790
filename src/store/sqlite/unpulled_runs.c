#include "store/sqlite/unpulled_runs.h"

enum { COLUMN_TESTS, COLUMN_WORDS, COLUMN_DOUBTS_PASSES, COLUMN_LACKS_OUTCOMES };

static GBytes *read_blob(sqlite3_stmt *row, int column)
{
    const void *bytes = sqlite3_column_blob(row, column);
    return g_bytes_new(bytes, (gsize)sqlite3_column_bytes(row, column));
}

void unpulled_runs_load(Store *store, Run *run)
{
    sqlite3_stmt *row =
        sql_query(store, "SELECT tests, words, doubts_passes, lacks_outcomes FROM unpulled WHERE run = ?",
                  "i", run->number);
    if (!sql_step(store, row))
        return;
    Unpulled *unpulled = unpulled_new();
    g_autoptr(GBytes) tests = read_blob(row, COLUMN_TESTS);
    test_set_free(unpulled->tests);
    unpulled->tests = test_set_from_bytes(g_bytes_get_data(tests, NULL), g_bytes_get_size(tests));
    g_autoptr(GBytes) words = read_blob(row, COLUMN_WORDS);
    ByteCursor cursor = byte_cursor_open(words);
    word_set_unpack(unpulled->files, &cursor);
    word_set_unpack(unpulled->property_keys, &cursor);
    word_set_unpack(unpulled->sample_keys, &cursor);
    unpulled->doubts_passes = sqlite3_column_int(row, COLUMN_DOUBTS_PASSES);
    unpulled->lacks_outcomes = sqlite3_column_int(row, COLUMN_LACKS_OUTCOMES);
    if (cursor.is_spoilt || !test_set_next(unpulled->tests, 0))
        sql_damaged(store, "a run is garbled");
    sqlite3_reset(row);
    run->unpulled = unpulled;
}

void unpulled_runs_save(Store *store, const Run *run)
{
    const Unpulled *unpulled = run->unpulled;
    if (!unpulled) {
        sql_run(store, "DELETE FROM unpulled WHERE run = ?", "i", run->number);
        return;
    }
    g_autoptr(GString) words = g_string_new(NULL);
    word_set_pack(unpulled->files, words);
    word_set_pack(unpulled->property_keys, words);
    word_set_pack(unpulled->sample_keys, words);
    sqlite3_stmt *insert =
        sql_query(store, "INSERT OR REPLACE INTO unpulled VALUES (?, ?, ?, ?, ?)", "iii", run->number,
                  (gint64)unpulled->doubts_passes, (gint64)unpulled->lacks_outcomes);
    if (!insert)
        return;
    size_t size;
    const guint8 *tests = test_set_bytes(unpulled->tests, &size);
    sqlite3_bind_blob64(insert, 4, tests, size, SQLITE_STATIC);
    sqlite3_bind_blob64(insert, 5, words->str, words->len, SQLITE_STATIC);
    sql_number(store, insert);
}

void unpulled_runs_check(Store *store, const History *history)
{
    g_autoptr(Unpulled) all = history_unpulled(history, RUNS_ALL);
    TEST_SET_EACH (test, all->tests)
        if (test >= history_test_end(history) || !history_test(history, test)->id)
            sql_damaged(store, "a result has no test");
}
