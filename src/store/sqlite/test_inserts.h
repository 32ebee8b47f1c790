/* Stores new tests many to a statement. Starting and ending one takes SQLite longer than inserting a row. */
#pragma once

#include "store/sqlite/sql.h"

typedef struct TestInserts TestInserts;

TestInserts *test_inserts_new(Store *store);
void test_inserts_free(TestInserts *inserts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestInserts, test_inserts_free)

/* Returns the test's number. It is in the table only after a flush. `derived` may be NULL. */
guint32 test_inserts_add(TestInserts *inserts, const Test *test, const char *derived);
void test_inserts_flush(TestInserts *inserts);
