#include "import/import.h"
#include "registry/load.h"
#include "tests/unit/suites.h"

static Registry *load_text(const char *text)
{
    g_autoptr(Sources) sources = sources_new();
    sources_put(sources, "unskip.yaml", text);
    g_autoptr(GError) error = NULL;
    Registry *registry = registry_load("unskip.yaml", sources, importer_get(), &error);
    g_assert_no_error(error);
    return registry;
}

static void test_policy(void)
{
    g_autoptr(Registry) plain = load_text("version: 1");
    g_assert_cmpuint(plain->policy.max_age_days, ==, 30);
    g_assert_cmpuint(g_hash_table_size(plain->policy.labels), ==, 0);

    g_autoptr(Registry) one = load_text("{version: 1, policy: {max_age: 1, labels: runner}}");
    g_assert_cmpuint(one->policy.max_age_days, ==, 1);
    g_assert_true(g_hash_table_contains(one->policy.labels, "runner"));

    g_autoptr(Registry) two = load_text("{version: 1, policy: {labels: [runner, ci.job]}}");
    g_assert_cmpuint(g_hash_table_size(two->policy.labels), ==, 2);
    g_assert_true(g_hash_table_contains(two->policy.labels, "ci.job"));
}

/* `fields` is the inside of a flow mapping, without `reason`. */
static char *coverage_key_of(const char *fields)
{
    g_autofree char *text = g_strdup_printf("{version: 1, entries: [{reason: r, %s}]}", fields);
    g_autoptr(Registry) registry = load_text(text);
    return entry_coverage_key(registry->entries->pdata[0]);
}

/* Stored histories hold digests of these texts. */
static void test_coverage_key_is_pinned(void)
{
    g_autofree char *plain = coverage_key_of("expect: xfail, match: {name: test_add_scalar}");
    g_assert_cmpstr(plain, ==, "xfail match(4:name(e15:test_add_scalar))");

    g_autofree char *full = coverage_key_of(
        "expect: skip, in_part: true, match: {op: [Max, 'M*', {regex: ^A}], opset: '>=9, <13'},"
        "except: [{op: Min, dtype: half}, {os: mac}],"
        "when: 'ort < 1.26 and (os not in [b, a] or x =~ y) and defined(z) and unknown(w)'");
    g_assert_cmpstr(full, ==,
                    "skip in_part match(2:op(e3:Max,g2:M*,r2:^A),5:opset(v(<2:13,>=1:9)))"
                    " except((2:op(e3:Min),5:dtype(e7:float16)),(2:os(e3:mac)))"
                    " when and(1:z?,3:ort<4:1.26,or(!or(2:os==1:a,2:os==1:b),1:x=~1:y),unknown1:w)");

    g_autoptr(Entry) imported = entry_new(EXPECT_RELAX, "list", 1);
    selector_add(imported->match, "config", PATTERN_CASELESS, "CUDA", NULL);
    selector_add(imported->match, "name", PATTERN_SUBSTRING, "add", NULL);
    g_autofree char *kinds = entry_coverage_key(imported);
    g_assert_cmpstr(kinds, ==, "relax match(4:name(s3:add),6:config(c4:CUDA))");
}

static void test_coverage_key_tells_entries_apart(void)
{
    /* The entries of one group cover the same. */
    static const struct {
        int group;
        const char *fields;
    } cases[] = {
        {1, "expect: skip, match: {name: [a, b]}"},
        {1, "expect: skip, match: {name: [b, 'a', {exact: b}]}"},
        {1, "expect: skip, match: {name: [a, b]}, id: x, owner: me, added: 2024-01-01, fails_with: boom"},
        {2, "expect: xfail, match: {name: [a, b]}"},
        {3, "expect: skip, match: {name: [a, b]}, in_part: true"},
        {4, "expect: skip, match: {name: a|b}"},
        {5, "expect: skip, match: {name: {regex: a|b}}"},
        {6, "expect: skip, match: {name: a*}"},
        {7, "expect: skip, match: {name: {exact: a*}}"},
        {8, "expect: skip, match: {name: a, op: b}"},
        {8, "expect: skip, match: {op: b, name: a}"},
        {9, "expect: skip, match: {name: a op=b}"},
        {10, "expect: skip, match: {name: 'a),2:op(e1:b'}"},
        {11, "expect: skip, match: {name: a}, except: [{op: b}, {os: c}]"},
        {11, "expect: skip, match: {name: a}, except: [{os: c}, {op: b}]"},
        {12, "expect: skip, match: {name: a}, except: {op: b, os: c}"},
        {13, "expect: skip, match: {opset: '>=9,<13'}"},
        {13, "expect: skip, match: {opset: '< 13, >= 9'}"},
        {14, "expect: skip, match: {opset: ['>=9', '<13']}"},
        {15, "expect: skip, match: {name: a}, when: 'x == 1 or x == 2 or y != 3'"},
        {15, "expect: skip, match: {name: a}, when: 'not y==\"3\" or (x in [2, 1])'"},
        {16, "expect: skip, match: {name: a}, when: 'x == 1 or x == 2 and y != 3'"},
        {17, "expect: skip, match: {name: a}, when: '(x == 1 or x == 2) and y != 3'"},
        {18, "expect: skip, match: {name: a}, when: 'x == 1'"},
        {18, "expect: skip, match: {name: a}, when: 'x in [1]'"},
        {19, "expect: relax, match: {name: a}, relax: {rtol: 1}"},
        {19, "expect: relax, match: {name: a}, relax: {atol: 2}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *key = coverage_key_of(cases[i].fields);
        for (size_t j = 0; j < i; j++) {
            g_autofree char *other = coverage_key_of(cases[j].fields);
            if (g_str_equal(key, other) != (cases[i].group == cases[j].group))
                g_test_fail_printf("{%s} against {%s}", cases[i].fields, cases[j].fields);
        }
    }
}

void add_registry_tests(void)
{
    g_test_add_func("/registry/policy", test_policy);
    g_test_add_func("/registry/coverage-key-is-pinned", test_coverage_key_is_pinned);
    g_test_add_func("/registry/coverage-key-tells-entries-apart", test_coverage_key_tells_entries_apart);
}
