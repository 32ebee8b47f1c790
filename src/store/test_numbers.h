/* Numbers for the tests on their way into a store. Only a digest of each stays in memory, and the names wait
 * in a temporary file. */
#pragma once

#include "model/history/history.h"

typedef struct TestNumbers TestNumbers;

TestNumbers *test_numbers_new(void);
/* With the history's own numbers. */
TestNumbers *test_numbers_of_history(const History *history, GError **error);
void test_numbers_free(TestNumbers *test_numbers);

/* Numbers start at 1, and are below test_numbers_end(). */
bool test_numbers_add(TestNumbers *test_numbers, const Test *test, guint32 *number, GError **error);
guint32 test_numbers_end(const TestNumbers *test_numbers);
/* 0 if there is none. */
guint32 test_numbers_find(TestNumbers *test_numbers, const char *id);
bool test_numbers_has_addresses(const TestNumbers *test_numbers);

/* In order. A test comes again for each further time that it was added with an address. */
bool test_numbers_visit(TestNumbers *test_numbers,
                        void (*visit)(void *data, guint32 number, const Test *test), void *data,
                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestNumbers, test_numbers_free)
