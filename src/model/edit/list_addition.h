/* Failures that a foreign list is to mask, as they are handed to its format. */
#pragma once

#include "model/edit/edit.h"

typedef struct {
    const Point *point;
    const Row *result;
    bool crashes;  /* it took its runner down, and would do so again under an xfail */
    char *failure; /* its message and text */
    char *refusal; /* why it gets no entry */
} FailedTest;

typedef struct {
    const char *path;
    const char *format;
    const Description *description; /* may be NULL */
    const char *registry_path;
    int expect;         /* as in the include */
    const char *config; /* of the run */
    const char *reason;
    GPtrArray *tests;  /* of FailedTest */
    GPtrArray *others; /* of Point: the other known tests that no skip covers, which must stay as they are */

    /* Set by the format. */
    GPtrArray *notes;
    const char *widened_group; /* interned: the group of an entry that takes in the tests, or NULL */
} ListAddition;

void failed_test_free(FailedTest *test);
/* The first refusal stays. */
void failed_test_refuse(FailedTest *test, const char *format, ...) G_GNUC_PRINTF(2, 3);
void failed_tests_refuse(const GPtrArray *tests, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Those without a refusal, lent. */
GPtrArray *failed_tests_not_refused(const GPtrArray *tests);

/* An xfail, or a skip if the test crashes. */
static inline Expect failed_test_expect(const FailedTest *test)
{
    return test->crashes ? EXPECT_SKIP : EXPECT_XFAIL;
}
