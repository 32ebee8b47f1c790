/* Conditions, versions and ranges. */
#include "model/match/condition.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/targets.h"

static void add_leaf_facet(const Condition *leaf, void *facets)
{
    if (leaf->key && leaf->value)
        facets_add(facets, leaf->key, leaf->value);
}

static void check_printing(const Condition *condition)
{
    g_autofree char *printed = condition_print(condition);
    g_autoptr(Condition) parsed = condition_parse(printed, NULL);
    g_assert_true(condition_equal(parsed, condition));
}

static void check_quoting(const char *text)
{
    g_autoptr(Condition) opaque = condition_unknown(text);
    check_printing(opaque);
    g_autoptr(Condition) comparison = condition_compare("key", RELATION_EQUAL, text);
    check_printing(comparison);
}

void fuzz_condition(const char *text)
{
    check_quoting(text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Condition) condition = condition_parse(text, &error);
    if (!check_outcome(condition, error))
        return;
    check_printing(condition);
    g_autoptr(Facets) facets = facets_new();
    condition_visit_leaves(condition, add_leaf_facet, facets);
    Subject subject = {&(Test){"s::t", "s", "t"}, "cpu", {[LAYER_PROPERTIES] = facets}};
    Truth truth = condition_evaluate(condition, &subject);

    g_autofree char *negated = g_strdup_printf("not (%s)", text);
    g_autoptr(Condition) negation = condition_parse(negated, &error);
    if (negation)
        g_assert_cmpint(condition_evaluate(negation, &subject), ==, truth_not(truth));
    else
        g_assert_nonnull(strstr(error->message, "nests deeper"));

    /* An entry that is called obsolete must not apply to any supported version. */
    g_autoptr(GHashTable) supported = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) range = range_parse(">=1.9,<3", NULL);
    g_hash_table_insert(supported, (char *)g_intern_static_string("v"), range);
    if (!condition_is_ruled_out(condition, supported))
        return;
    for (const char *const *version = (const char *const[]){"1.9", "1.17.0", "2", "2.3.0.dev1", NULL};
         *version; version++) {
        g_autoptr(Facets) own = facets_new();
        facets_add(own, "v", *version);
        subject.layers[LAYER_SAMPLE] = own;
        g_assert_cmpint(condition_evaluate(condition, &subject), !=, TRUTH_TRUE);
    }
}

static void check_order(const char *key, const char *a, const char *b)
{
    int forward = 0, backward = 0;
    bool ordered = version_compare(key, a, b, &forward);
    g_assert_true(version_compare(key, b, a, &backward) == ordered);
    g_assert_cmpint(forward, ==, -backward);
    if (ordered)
        g_assert_true(version_compare(key, a, a, &forward) && !forward);
}

/* A range, and two values, each on a line. */
void fuzz_version(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 3);
    if (g_strv_length(lines) < 3)
        return;
    check_order("torch", lines[1], lines[2]);
    check_order("kwargs.p", lines[1], lines[2]);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) range = range_parse(lines[0], &error);
    if (check_outcome(range, error) && range->len &&
        range_contains(range, "torch", lines[1]) != TRUTH_UNKNOWN)
        g_assert_true(version_compare("torch", lines[1], lines[1], &(int){0}));
}
