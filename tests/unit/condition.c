#include "model/match/condition.h"
#include "tests/unit/suites.h"

static void test_evaluation(void)
{
    static const struct {
        const char *text;
        Truth truth;
    } cases[] = {
        {"ort < 1.17", TRUTH_TRUE},
        {"ort==1.9.0", TRUTH_TRUE},
        {"ort > 1.10", TRUTH_FALSE},
        {"gone == 1", TRUTH_UNKNOWN},
        {"not gone == 1", TRUTH_UNKNOWN},
        {"gone != 1", TRUTH_UNKNOWN},
        {"ort > 2 and gone == 1", TRUTH_FALSE},
        {"ort < 2 and gone == 1", TRUTH_UNKNOWN},
        {"ort < 2 or gone == 1", TRUTH_TRUE},
        {"ort < 2 or ort > 3 and os == mac", TRUTH_TRUE},
        {"(ort < 2 or ort > 3) and os == mac", TRUTH_FALSE},
        {"os in [mac, 'linux']", TRUTH_TRUE},
        {"os not in [mac, linux]", TRUTH_FALSE},
        {"os < 3", TRUTH_UNKNOWN},
        {"dtype == torch.half", TRUTH_TRUE},
        {"dtype != int64", TRUTH_FALSE},
        {"flag == false", TRUTH_TRUE},
        {"os =~ '^lin'", TRUTH_TRUE},
        {"defined(gone)", TRUTH_FALSE},
        {"defined(kwargs.dim)", TRUTH_UNKNOWN},
        {"unknown(\"x \"\"y\"\"\") or os == mac", TRUTH_UNKNOWN},
    };
    g_autoptr(Facets) facets = facets_new();
    facets_add(facets, "ort", "1.9");
    facets_add(facets, "os", "linux");
    facets_add(facets, "flag", "False");
    facets_add(facets, "dtype", "fp16");
    facets_add(facets, "dtype", "long");
    Subject subject = {.layers = {[LAYER_TAGS] = facets}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Condition) condition = condition_parse(cases[i].text, NULL);
        if (!condition || condition_evaluate(condition, &subject) != cases[i].truth)
            g_test_fail_printf("%s", cases[i].text);
    }
}

static void test_malformed(void)
{
    static const char *const texts[] = {
        "",         "a",          "a <",      "a = 1",    "a == 1 && b == 2", "(a == 1",
        "a == 1)",  "1 < a",      "a in []",  "a in [1",  "a == 'x",          "a < latest",
        "a =~ '('", "a == 1 and", "a == and", "1 < a < 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Condition) condition = condition_parse(texts[i], &error);
        if (condition || !error)
            g_test_fail_printf("%s", texts[i]);
    }
}

static void test_ruled_out(void)
{
    static const struct {
        const char *supported, *text;
        bool ruled_out;
    } cases[] = {
        {">=1.17", "ort < 1.17", true},
        {">=1.17", "ort <= 1.17", false},
        {">1.17", "ort <= 1.17", true},
        {">=1.17", "ort < 1.17.1", false},
        {">=1.17", "ort < 1.9 and os == mac", true},
        {">=1.17", "ort < 1.9 or os == mac", false},
        {">=1.17", "ort > 1.20 and ort < 1.20.1", false},
        {">=1.17,<2", "not ort < 2", true},
        {">=1.17", "ort in [1.15, 1.16]", true},
        {">=1.17", "ort != 1.17", false},
        {">=1.17", "torch < 1", false},
        {">=2,<1", "ort == 5", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) range = range_parse(cases[i].supported, NULL);
        g_autoptr(GHashTable) supported = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_insert(supported, "ort", range);
        g_autoptr(Condition) condition = condition_parse(cases[i].text, NULL);
        if (condition_is_ruled_out(condition, supported) != cases[i].ruled_out)
            g_test_fail_printf("%s under %s", cases[i].text, cases[i].supported);
    }
}

void add_condition_tests(void)
{
    g_test_add_func("/condition/evaluation", test_evaluation);
    g_test_add_func("/condition/malformed", test_malformed);
    g_test_add_func("/condition/ruled-out", test_ruled_out);
}
