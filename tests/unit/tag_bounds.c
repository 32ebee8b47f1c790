#include "model/edit/tag_bounds.h"

#include "tests/unit/suites.h"

typedef struct {
    const char *inside, *outside; /* environments, parted by ", " */
    const char *condition;
    guint still_held; /* how many of those outside no bound shuts out */
} BoundsCase;

static Environment *parse_environment(const char *text)
{
    Facets *tags = facets_new();
    g_auto(GStrv) words = g_strsplit_set(text, " =", -1);
    for (char **word = words; *word; word += 2)
        facets_add(tags, word[0], word[1]);
    return environment_new("cpu", tags);
}

static GPtrArray *parse_environments(const char *text)
{
    GPtrArray *environments = g_ptr_array_new_with_free_func((GDestroyNotify)environment_free);
    g_auto(GStrv) names = g_strsplit(text, ", ", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(environments, parse_environment(*name));
    return environments;
}

typedef GArray *FindBounds(const GPtrArray *inside, GPtrArray *outside);

static void assert_bounds(const BoundsCase *expected, FindBounds *find)
{
    g_autoptr(GPtrArray) inside = parse_environments(expected->inside);
    g_autoptr(GPtrArray) outside = parse_environments(expected->outside);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    g_ptr_array_extend(held, outside, NULL, NULL);
    g_autoptr(GArray) bounds = find(inside, held);
    g_autoptr(Condition) all = NULL;
    for (guint i = 0; i < bounds->len; i++)
        all = condition_and(all, tag_bound_condition(&g_array_index(bounds, TagBound, i)));
    g_autofree char *text = all ? condition_print(all) : NULL;
    g_assert_cmpstr(text, ==, expected->condition);
    g_assert_cmpuint(held->len, ==, expected->still_held);
}

static void test_bounds_around(void)
{
    static const BoundsCase cases[] = {
        {"os=mac", "os=linux", "os == mac", 0},
        {"os=mac, os=bsd", "os=linux", "os in [bsd, mac]", 0},
        {"ort=1.22", "ort=1.26.0, ort=1.27", "ort < 1.26", 0},
        {"ort=1.26", "ort=1.9, ort=1.22", "ort > 1.22", 0},
        {"ort=1.22, ort=1.26", "ort=1.24", "ort in [1.22, 1.26]", 0},
        {"ort=1.22 os=mac", "ort=1.26 os=mac, ort=1.22 os=linux", "os == mac and ort < 1.26", 0},
        {"ort=1.22", "os=mac", "ort == 1.22", 0},
        {"arch=arm os=mac, arch=x86 os=linux", "arch=arm os=linux", NULL, 1},
        {"os=mac, arch=arm", "os=linux", NULL, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_bounds(&cases[i], tag_bounds_around);
}

static GArray *find_bounds_from_first(const GPtrArray *inside, GPtrArray *outside)
{
    return tag_bounds_from(inside->pdata[0], outside);
}

static void test_bounds_from_one_leave_the_gap_out(void)
{
    static const BoundsCase cases[] = {
        {"ort=1.26", "ort=1.22", "ort >= 1.26", 0},
        {"ort=1.22", "ort=1.26", "ort <= 1.22", 0},
        {"os=mac", "os=mac", NULL, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_bounds(&cases[i], find_bounds_from_first);
}

void add_tag_bound_tests(void)
{
    g_test_add_func("/tag-bounds/around", test_bounds_around);
    g_test_add_func("/tag-bounds/from-one", test_bounds_from_one_leave_the_gap_out);
}
