/* A match that is found through the index is held against the one found by looking at every point. */
#include "model/edit/point_index.h"
#include "model/edit/shortest_match.h"
#include "tests/unit/suites.h"

enum { TESTS = 600, ROUNDS = 60 };

static void add_random_point(GPtrArray *points, GRand *random, guint32 number, const Test *test)
{
    static const struct {
        const char *key;
        int values;
    } keys[] = {{"op", 150}, {"dtype", 4}, {"dtype", 90}, {"opset", 3}, {"variant", 70}};
    g_autoptr(Facets) facets = facets_new();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *value = g_strdup_printf("%d", g_rand_int_range(random, 0, keys[i].values));
        if (g_rand_int_range(random, 0, 20))
            facets_add(facets, keys[i].key, value);
    }
    Subject subject = {.test = test, .config = DEFAULT_CONFIG, .layers = {[LAYER_PROPERTIES] = facets}};
    points_add(points, number, &subject);
}

static char *describe_match(const MatchGoal *goal)
{
    g_autoptr(GPtrArray) excepts = g_ptr_array_new_with_free_func((GDestroyNotify)selector_free);
    g_autoptr(Selector) match = shortest_match_find(goal, excepts);
    GString *text = g_string_new(NULL);
    selector_append_description(match, text);
    for (guint i = 0; i < excepts->len; i++) {
        g_string_append(text, " except ");
        selector_append_description(excepts->pdata[i], text);
    }
    return g_string_free(text, FALSE);
}

/* Most tests that share some values with one point. */
static void choose_tests(const GPtrArray *points, GRand *random, bool *is_inside)
{
    static const char *const keys[] = {"op", "dtype", "opset", "variant"};
    const Point *model = points->pdata[g_rand_int_range(random, 0, (int)points->len)];
    int shared = g_rand_int_range(random, 1, 1 << G_N_ELEMENTS(keys));
    for (guint i = 0; i < points->len; i++) {
        const Point *point = points->pdata[i];
        bool is_like = g_rand_int_range(random, 0, 30) > 0;
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
            if (shared & 1 << k)
                is_like &= !g_strcmp0(facets_get(point->facets, keys[k]), facets_get(model->facets, keys[k]));
        is_inside[point->number] |= is_like || point == model || !g_rand_int_range(random, 0, 2 * TESTS);
    }
}

static void test_it_changes_no_match(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autofree Test *tests = g_new0(Test, TESTS);
    g_autoptr(GPtrArray) points = points_new();
    for (guint32 i = 0; i < TESTS; i++) {
        g_autofree char *id = g_strdup_printf("s%u::t%u", i % 2, i / 2);
        tests[i].id = g_string_chunk_insert(texts, id);
        tests[i].name = tests[i].id + strlen("s0::");
        tests[i].suite = i % 2 ? "s1" : "s0";
        for (int results = i % 50 ? 1 : 2; results > 0; results--)
            add_random_point(points, random, i, &tests[i]);
    }
    g_autoptr(PointIndex) index = point_index_new(points);
    g_autoptr(Selector) base = selector_new();
    int rounds_with_crowds = 0;
    for (int round = 0; round < ROUNDS; round++) {
        bool is_inside[TESTS] = {0};
        choose_tests(points, random, is_inside);
        g_autoptr(GPtrArray) inside = g_ptr_array_new();
        g_autoptr(GPtrArray) outside = g_ptr_array_new();
        for (guint i = 0; i < points->len; i++)
            g_ptr_array_add(is_inside[((Point *)points->pdata[i])->number] ? inside : outside,
                            points->pdata[i]);
        g_autoptr(GPtrArray) keys = shortest_match_keys(inside, NULL);
        MatchGoal goal = {.inside = inside,
                          .outside = outside,
                          .base = base,
                          .keys = keys,
                          .may_restrict = true,
                          .needs_clause = true};
        g_autofree char *expected = describe_match(&goal);
        goal.index = index;
        goal.outside = point_index_find_outside(index, inside, keys);
        g_autofree char *found = describe_match(&goal);
        g_assert_cmpstr(found, ==, expected);
        guint count = 0;
        for (guint i = 0; i < goal.outside->len; i++)
            count += point_index_count(index, i);
        g_assert_cmpuint(count, ==, outside->len);
        rounds_with_crowds += goal.outside->len < outside->len;
    }
    g_assert_cmpint(rounds_with_crowds, >, ROUNDS / 2);
}

void add_point_index_tests(void)
{
    g_test_add_func("/point-index/changes-no-match", test_it_changes_no_match);
}
