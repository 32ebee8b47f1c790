/* The keys of the stored tests. Reading them is many times as fast as reading the names. */
#pragma once

#include "store/sqlite/sql.h"

/* So that a block fits in one page of SQLite's. */
enum { KEYS_IN_BLOCK = 250 };

/* Start one with only `store` set. It holds back a block until it is given a test of another, or is flushed.
 */
typedef struct {
    Store *store;
    bool has_block;
    gint64 block;
    TestKey keys[KEYS_IN_BLOCK];
} TestKeyWriter;

void test_keys_put(TestKeyWriter *writer, guint32 number, const TestKey *key);
void test_keys_flush(TestKeyWriter *writer);

/* In the order of the tests' numbers. A number that no test has may come with an empty key. */
void test_keys_visit(Store *store, void (*visit)(void *data, guint32 number, const TestKey *key), void *data);
/* For after tests were deleted. The next visit works the keys out afresh. */
void test_keys_forget(Store *store);
