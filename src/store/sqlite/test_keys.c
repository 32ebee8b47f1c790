#include "store/sqlite/test_keys.h"

enum { FIELD_ID, FIELD_KEYS };

static bool read_block(Store *store, sqlite3_stmt *row, TestKey keys[KEYS_IN_BLOCK])
{
    const size_t size = KEYS_IN_BLOCK * sizeof *keys;
    gint64 block = sqlite3_column_int64(row, FIELD_ID);
    const void *stored = sqlite3_column_blob(row, FIELD_KEYS);
    bool is_in_range = block >= 0 && block <= SQL_MOST_NUMBER / KEYS_IN_BLOCK;
    if (!is_in_range || (size_t)sqlite3_column_bytes(row, FIELD_KEYS) != size) {
        sql_damaged(store, "the tests' keys are garbled");
        return false;
    }
    memcpy(keys, stored, size);
    return true;
}

void test_keys_flush(TestKeyWriter *writer)
{
    if (!writer->has_block)
        return;
    writer->has_block = false;
    sqlite3_stmt *insert =
        sql_query(writer->store, "INSERT OR REPLACE INTO test_key_block VALUES (?, ?)", "i", writer->block);
    if (insert)
        sqlite3_bind_blob(insert, 2, writer->keys, sizeof writer->keys, SQLITE_STATIC);
    sql_step(writer->store, insert);
}

static void move_to_block(TestKeyWriter *writer, gint64 block)
{
    test_keys_flush(writer);
    *writer = (TestKeyWriter){.store = writer->store, .has_block = true, .block = block};
    sqlite3_stmt *row =
        sql_query(writer->store, "SELECT id, keys FROM test_key_block WHERE id = ?", "i", block);
    if (sql_step(writer->store, row))
        read_block(writer->store, row, writer->keys);
    sqlite3_reset(row);
}

void test_keys_put(TestKeyWriter *writer, guint32 number, const TestKey *key)
{
    if (!writer->has_block || writer->block != number / KEYS_IN_BLOCK)
        move_to_block(writer, number / KEYS_IN_BLOCK);
    writer->keys[number % KEYS_IN_BLOCK] = *key;
}

static void put_stored_test(void *writer, guint32 number, const Test *test)
{
    TestKey key = test_key_of(test);
    test_keys_put(writer, number, &key);
}

static void fill_if_empty(Store *store)
{
    if (sql_run(store, "SELECT EXISTS (SELECT 1 FROM test_key_block)", ""))
        return;
    TestKeyWriter writer = {.store = store};
    sql_visit_tests(store, put_stored_test, &writer);
    test_keys_flush(&writer);
}

void test_keys_visit(Store *store, void (*visit)(void *data, guint32 number, const TestKey *key), void *data)
{
    fill_if_empty(store);
    sqlite3_stmt *row = sql_query(store, "SELECT id, keys FROM test_key_block ORDER BY id", "");
    while (sql_step(store, row)) {
        TestKey keys[KEYS_IN_BLOCK];
        if (!read_block(store, row, keys))
            continue;
        guint32 first = (guint32)sqlite3_column_int64(row, FIELD_ID) * KEYS_IN_BLOCK;
        for (guint32 i = 0; i < KEYS_IN_BLOCK; i++)
            visit(data, first + i, &keys[i]);
    }
}

void test_keys_forget(Store *store)
{
    sql_script(store, "DELETE FROM test_key_block");
}
