#include "model/edit/list_addition.h"

void failed_test_free(FailedTest *test)
{
    g_free(test->failure);
    g_free(test->refusal);
    g_free(test);
}

void failed_test_refuse(FailedTest *test, const char *format, ...)
{
    if (test->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    test->refusal = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void failed_tests_refuse(const GPtrArray *tests, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (guint i = 0; i < tests->len; i++)
        failed_test_refuse(tests->pdata[i], "%s", why);
}

GPtrArray *failed_tests_not_refused(const GPtrArray *tests)
{
    GPtrArray *left = g_ptr_array_new();
    for (guint i = 0; i < tests->len; i++) {
        FailedTest *test = tests->pdata[i];
        if (!test->refusal)
            g_ptr_array_add(left, test);
    }
    return left;
}
