/* Numbers for the tests on their way into a store. Only a key of each stays in memory, and the names wait in
 * a temporary file. */
#pragma once

#include "model/history/history.h"
#include "store/test_key.h"

typedef struct TestNumbers TestNumbers;

TestNumbers *test_numbers_new(void);
/* The history's numbers are its tickets. */
TestNumbers *test_numbers_of_history(const History *history, GError **error);
void test_numbers_free(TestNumbers *test_numbers);

/* Gives a new ticket each time, even for the same test. Looking tests up is far quicker in bulk. */
bool test_numbers_add(TestNumbers *test_numbers, const Test *test, guint32 *ticket, GError **error);
/* Changes the rows' tests from tickets to numbers, and lends the number of every ticket. The functions below
 * know only the tests that were added before this. */
const guint32 *test_numbers_redeem(TestNumbers *test_numbers, GArray *rows);

/* Numbers start at 1, and are below this. */
guint32 test_numbers_end(const TestNumbers *test_numbers);
/* 0 if there is none. */
guint32 test_numbers_find(TestNumbers *test_numbers, const TestKey *key);
/* It has the last address that the test was added with. */
const TestKey *test_numbers_key(const TestNumbers *test_numbers, guint32 number);

/* In order, and once for each time that a test was added. */
bool test_numbers_visit(TestNumbers *test_numbers,
                        void (*visit)(void *data, guint32 number, const Test *test), void *data,
                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestNumbers, test_numbers_free)
