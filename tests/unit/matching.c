#include "model/match/dtype.h"
#include "model/match/matcher.h"
#include "model/match/registry.h"
#include "tests/unit/suites.h"

static void test_identities(void)
{
    static const char *const cases[][2] = {
        {"a/b.py::K::t[x::y]", "a.b.K::t[x::y]"},
        {"a\\b.py::t[c/d.py]", "a.b::t[c/d.py]"},
        {"t[a.py::b]", "t[a.py::b]"},
        {"crate::module::t", "crate::module::t"},
        {"my.suite :: sub.dir/x.ll", "my-suite.sub_dir::x.ll"},
        {"s :: x.ll", "s.s::x.ll"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *id = test_id_parse(cases[i][0]);
        g_assert_cmpstr(id, ==, cases[i][1]);
    }
}

static void test_dtype_spellings(void)
{
    static const char *const cases[][2] = {
        {"float", "float32"},
        {"fp32", "float32"},
        {"torch.float32", "float32"},
        {"tensor(double)", "float64"},
        {"TensorProto.BFLOAT16", "bfloat16"},
        {"torch.float8_e4m3fn", "float8e4m3fn"},
        {"np.bool_", "bool"},
        {"MyType", "MyType"},
        {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(dtype_unify(cases[i][0]), ==, cases[i][1]);
}

static char *random_text(GRand *random, const char *const *parts, int part_count)
{
    GString *text = g_string_new(NULL);
    for (int length = g_rand_int_range(random, 1, 5); length > 0; length--)
        g_string_append(text, parts[g_rand_int_range(random, 0, part_count)]);
    return g_string_free(text, FALSE);
}

/* An entry that the index loses would look dead. */
static void test_index_finds_every_match(void)
{
    static const char *const parts[] = {"a", "b", "_", "*", "?", "{0}", "|", ".", "$", "(?#x)", "\\E", "+"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Registry) registry = registry_new();
    for (int i = 0; i < 2000; i++) {
        g_autofree char *text = random_text(random, parts, G_N_ELEMENTS(parts));
        g_autofree char *anchored = g_strconcat("^", text, NULL);
        g_autoptr(Entry) entry = entry_new(EXPECT_SKIP, "list", 1);
        if (selector_add(entry->match, "name", i % 2 ? PATTERN_REGEX : pattern_kind_of(text),
                         i % 2 ? anchored : text, NULL))
            registry_add(registry, g_steal_pointer(&entry), NULL);
    }
    g_autoptr(Matcher) matcher = matcher_new(registry->entries, NULL);
    guint matches = 0;
    for (int i = 0; i < 100; i++) {
        g_autofree char *name = random_text(random, parts, 3);
        Subject subject = {.test = &(Test){name, "", name}};
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        matcher_find(matcher, &subject, found);
        for (guint e = 0; e < registry->entries->len; e++) {
            if (entry_applies(registry->entries->pdata[e], &subject) == TRUTH_TRUE) {
                g_assert_true(g_ptr_array_find(found, registry->entries->pdata[e], NULL));
                matches++;
            }
        }
    }
    g_assert_cmpuint(matches, >, 1000);
}

void add_matching_tests(void)
{
    g_test_add_func("/matching/identities", test_identities);
    g_test_add_func("/matching/dtype-spellings", test_dtype_spellings);
    g_test_add_func("/matching/index", test_index_finds_every_match);
}
