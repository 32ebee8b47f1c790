#include "model/match/version.h"
#include "tests/unit/suites.h"

static void assert_ascending(const char *key, const char *const *values)
{
    for (int i = 0; values[i]; i++) {
        for (int j = 0; values[j]; j++) {
            int order;
            g_assert_true(version_compare(key, values[i], values[j], &order));
            g_assert_cmpint(order, ==, (i > j) - (i < j));
        }
    }
}

static void test_version_order(void)
{
    assert_ascending("torch",
                     (const char *const[]){"1.9", "1.17", "1.17.1", "2.3.0.dev1", "2.3.0.dev20240101",
                                           "2.3.0a0+git12", "2.3.0b2", "2.3.0rc1.dev3", "2.3.0rc1",
                                           "2.3.0+cpu", "2.3.0.post1", "v10", NULL});
}

static void test_sample_arguments_are_numbers(void)
{
    assert_ascending("kwargs.alpha", (const char *const[]){"-1", "1e-3", "0.25", "0.5", "2", "10", NULL});
}

static void test_ranges(void)
{
    g_autoptr(GArray) range = range_parse(">=9, <13,!=11", NULL);
    g_assert_cmpint(range_contains(range, "opset", "9"), ==, TRUTH_TRUE);
    g_assert_cmpint(range_contains(range, "opset", "11"), ==, TRUTH_FALSE);
    g_assert_cmpint(range_contains(range, "opset", "13.0"), ==, TRUTH_FALSE);
    g_assert_cmpint(range_contains(range, "opset", "nightly"), ==, TRUTH_UNKNOWN);
    g_assert_null(range_parse(">=9,", NULL));
}

static void test_meant(void)
{
    static const char *const meant[] = {"814", "1.22", "v1.2", "2.3.0.dev1", "2.3.0+cpu"};
    static const char *const others[] = {"", "linux", "12a3", "v3", "1e5", "1.x", "-1", "ubuntu-22.04"};
    for (size_t i = 0; i < G_N_ELEMENTS(meant); i++)
        g_assert_true(version_is_meant(meant[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(version_is_meant(others[i]));
}

void add_version_tests(void)
{
    g_test_add_func("/version/order", test_version_order);
    g_test_add_func("/version/sample-arguments", test_sample_arguments_are_numbers);
    g_test_add_func("/version/ranges", test_ranges);
    g_test_add_func("/version/meant", test_meant);
}
