/* A set of tests by their numbers, with one bit for each. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct TestSet TestSet;

TestSet *test_set_new(void);
/* Test N is bit N % 8 of byte N / 8. */
TestSet *test_set_from_bytes(const void *bytes, size_t size);
const guint8 *test_set_bytes(const TestSet *set, size_t *size);
void test_set_free(TestSet *set);

void test_set_add(TestSet *set, guint32 test);
void test_set_add_all(TestSet *set, const TestSet *others);
void test_set_remove_all(TestSet *set, const TestSet *others);
/* Takes out the tests that `others` lacks. */
void test_set_keep(TestSet *set, const TestSet *others);

bool test_set_has(const TestSet *set, guint32 test);
bool test_set_has_any(const TestSet *set, const TestSet *others);
bool test_set_has_all(const TestSet *set, const TestSet *others);
guint test_set_count(const TestSet *set);
/* The lowest test above `after`, or 0. */
guint32 test_set_next(const TestSet *set, guint32 after);
#define TEST_SET_EACH(test, set)                                                                             \
    for (guint32 test = test_set_next(set, 0); (test); (test) = test_set_next(set, test))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestSet, test_set_free)
