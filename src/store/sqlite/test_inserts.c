#include "store/sqlite/test_inserts.h"

enum { BATCH_TESTS = 32, STRING_CHUNK_BYTES = 16 * 1024 };

/* SQLite numbers each test one above the highest so far. With OR FAIL it keeps no journal for the statement.
 */
#define INSERT "INSERT OR FAIL INTO test (suite, name, address, derived) VALUES "
#define ONE_TEST "(?, ?, ?, ?)"
#define TWICE(tests) tests ", " tests
#define BATCH TWICE(TWICE(TWICE(TWICE(TWICE(ONE_TEST)))))

typedef struct {
    gint64 suite;
    const char *name, *address, *derived;
} WaitingTest;

struct TestInserts {
    Store *store;
    guint32 last_number;
    WaitingTest waiting[BATCH_TESTS];
    int count;
    GStringChunk *strings;
    GHashTable *suites;     /* their numbers, by name */
    const char *last_suite; /* a key of `suites`, or NULL */
    gint64 last_suite_number;
};

TestInserts *test_inserts_new(Store *store)
{
    TestInserts *inserts = g_new0(TestInserts, 1);
    inserts->store = store;
    inserts->last_number = (guint32)sql_run(store, "SELECT max(id) FROM test", "");
    inserts->strings = g_string_chunk_new(STRING_CHUNK_BYTES);
    inserts->suites = g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, NULL);
    return inserts;
}

void test_inserts_free(TestInserts *inserts)
{
    g_string_chunk_free(inserts->strings);
    g_hash_table_unref(inserts->suites);
    g_free(inserts);
}

static gint64 number_suite(TestInserts *inserts, const char *name)
{
    if (g_strcmp0(inserts->last_suite, name) == 0)
        return inserts->last_suite_number;
    void *key;
    void *number;
    if (!g_hash_table_lookup_extended(inserts->suites, name, &key, &number)) {
        sql_run(inserts->store, "INSERT OR IGNORE INTO suite (name) VALUES (?)", "t", name);
        key = g_strdup(name);
        number = GUINT_TO_POINTER(sql_run(inserts->store, "SELECT id FROM suite WHERE name = ?", "t", name));
        g_hash_table_insert(inserts->suites, key, number);
    }
    inserts->last_suite = key;
    inserts->last_suite_number = GPOINTER_TO_UINT(number);
    return inserts->last_suite_number;
}

static void insert(Store *store, const char *sql, const WaitingTest *tests, int count)
{
    sqlite3_stmt *statement = sql_query(store, sql, "");
    if (!statement)
        return;
    int place = 1;
    for (int i = 0; i < count; i++) {
        sqlite3_bind_int64(statement, place++, tests[i].suite);
        sqlite3_bind_text(statement, place++, tests[i].name, -1, SQLITE_STATIC);
        sqlite3_bind_text(statement, place++, tests[i].address, -1, SQLITE_STATIC);
        sqlite3_bind_text(statement, place++, tests[i].derived, -1, SQLITE_STATIC);
    }
    sql_step(store, statement);
}

void test_inserts_flush(TestInserts *inserts)
{
    if (inserts->count == BATCH_TESTS) {
        insert(inserts->store, INSERT BATCH, inserts->waiting, BATCH_TESTS);
    } else {
        for (int i = 0; i < inserts->count; i++)
            insert(inserts->store, INSERT ONE_TEST, &inserts->waiting[i], 1);
    }
    inserts->count = 0;
    g_string_chunk_clear(inserts->strings);
}

static const char *keep(TestInserts *inserts, const char *text)
{
    return text ? g_string_chunk_insert(inserts->strings, text) : NULL;
}

guint32 test_inserts_add(TestInserts *inserts, const Test *test, const char *derived)
{
    if (inserts->count == BATCH_TESTS)
        test_inserts_flush(inserts);
    inserts->waiting[inserts->count++] = (WaitingTest){
        .suite = number_suite(inserts, test->suite),
        .name = keep(inserts, test->name),
        .address = keep(inserts, test->address),
        .derived = keep(inserts, derived),
    };
    return ++inserts->last_number;
}
