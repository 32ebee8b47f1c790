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

static void assert_prints(Condition *taken, const char *expected)
{
    g_autoptr(Condition) condition = taken;
    g_autofree char *printed = condition_print(condition);
    g_assert_cmpstr(printed, ==, expected);
}

static void test_printing(void)
{
    Condition *systems = condition_or(condition_compare("os", RELATION_EQUAL, "windows"),
                                      condition_compare("os", RELATION_NOT_EQUAL, "mac os"));
    assert_prints(condition_and(condition_compare("ort", RELATION_LESS, "1.26"), systems),
                  "ort < 1.26 and (os == windows or os != \"mac os\")");
    assert_prints(condition_and(NULL, condition_defined("os")), "defined(os)");
    assert_prints(condition_compare("os", RELATION_LESS, "linux"), "unknown(\"os < linux\")");
    assert_prints(condition_parse("not(a==1)and b not in['x',y]or(dtype!=half)", NULL),
                  "not (a == 1) and b not in ['x', y] or (dtype != half)");
    g_assert_null(condition_and(NULL, NULL));
}

static guint pick(GRand *random, size_t count)
{
    return (guint)g_rand_int_range(random, 0, (gint32)count);
}

static Condition *random_leaf(GRand *random)
{
    static const char *const keys[] = {"os", "dtype", "test", "kwargs.a", "defined", "in", "two words"};
    static const char *const values[] = {"1.26", "-1", "half", "a b", "",      "and",        "it's",
                                         "\"",   "=",  "a|b",  "é",   "\fx\n", "a.py.py::t", "[x], (y)"};
    const char *key = keys[pick(random, G_N_ELEMENTS(keys))];
    const char *value = values[pick(random, G_N_ELEMENTS(values))];
    const char *other = values[pick(random, G_N_ELEMENTS(values))];
    switch (pick(random, 7)) {
    case 0: return condition_defined(key);
    case 1: return condition_unknown(value);
    case 2: return condition_search(key, value, NULL);
    case 3: return condition_among(key, (const char *const[]){value, NULL});
    case 4: return condition_among(key, (const char *const[]){value, other, NULL});
    default: return condition_compare(key, (Relation)pick(random, RELATION_GREATER + 1), value);
    }
}

static Condition *random_condition(GRand *random, int depth)
{
    guint shape = depth > 0 ? pick(random, 4) : 0;
    Condition *condition;
    if (shape == 0) {
        condition = random_leaf(random);
        condition_with_quotes(condition, (Quotes)pick(random, QUOTES_SINGLE + 1));
    } else if (shape == 1) {
        condition = condition_not(random_condition(random, depth - 1));
        condition->spelling.has_leading_not = g_rand_boolean(random);
    } else {
        Condition *left = random_condition(random, depth - 1);
        Condition *right = random_condition(random, depth - 1);
        condition = shape == 2 ? condition_and(left, right) : condition_or(left, right);
    }
    condition->spelling.has_parentheses = pick(random, 5) == 0;
    return condition;
}

static void test_printed_text_parses_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        g_autoptr(Condition) built = random_condition(random, 5);
        g_autofree char *printed = condition_print(built);
        g_autoptr(Condition) parsed = condition_parse(printed, NULL);
        if (!condition_equal(parsed, built))
            g_error("another tree comes from: %s", printed);
        assert_prints(condition_copy(parsed), printed);
    }
}

static void test_unequal_trees(void)
{
    static const char *const texts[] = {"a == 1",      "a == 2",         "b == 1",           "a != 1",
                                        "a < 1",       "a =~ 1",         "defined(a)",       "unknown(a)",
                                        "a in [1, 2]", "a in [1, 2, 3]", "a == 1 and a == 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++) {
            g_autoptr(Condition) a = condition_parse(texts[i], NULL);
            g_autoptr(Condition) b = condition_parse(texts[j], NULL);
            g_assert_true(condition_equal(a, b) == (i == j));
        }
    }
}

void add_condition_tests(void)
{
    g_test_add_func("/condition/evaluation", test_evaluation);
    g_test_add_func("/condition/malformed", test_malformed);
    g_test_add_func("/condition/ruled-out", test_ruled_out);
    g_test_add_func("/condition/printing", test_printing);
    g_test_add_func("/condition/printed-text-parses-back", test_printed_text_parses_back);
    g_test_add_func("/condition/unequal-trees", test_unequal_trees);
}
