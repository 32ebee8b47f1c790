#include "tests/unit/scene.h"
#include "tests/unit/suites.h"

enum { MANY_REVISIONS = 300 };

/* Mostly a line, so that whole words arise, with branches that are merged late or never. */
static void test_ancestry_agrees_with_a_plain_closure(void)
{
    for (guint32 seed = 0; seed < 20; seed++) {
        g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
        g_autoptr(Ancestry) ancestry = ancestry_new();
        bool contains[MANY_REVISIONS][MANY_REVISIONS] = {0};
        for (Revision revision = 1; revision < MANY_REVISIONS; revision++) {
            Revision parents[] = {revision - 1, (Revision)g_rand_int_range(chance, 0, (gint32)revision)};
            if ((guint32)g_rand_int_range(chance, 0, 100) < seed)
                parents[0] = 0;
            g_assert_cmpuint(ancestry_add(ancestry, parents, 2), ==, revision);
            for (Revision older = 1; older < revision; older++)
                contains[revision][older] = contains[parents[0]][older] || contains[parents[1]][older];
            contains[revision][revision] = true;
        }
        for (Revision newer = 0; newer < MANY_REVISIONS; newer++)
            for (Revision older = 0; older < MANY_REVISIONS; older++)
                g_assert_cmpint(ancestry_contains(ancestry, newer, older), ==, contains[newer][older]);
    }
}

static void test_follows(void)
{
    static const struct {
        const char *runs;
        bool second_follows_first, first_follows_second;
    } cases[] = {
        {"@1; @2", true, false},
        {"@2; @1", false, true},
        {"@2; @2", true, false},
        {"@2 day:1; @2 day:1", false, false},
        {"@3; @4", false, false},
        {"@4; @5", true, false},
        {"a:P; a:P", true, false},
        {"a:P; @2", true, false},
        {"@2; @2 ahead", false, false},
        {"@2; @3 ahead", true, false},
        {"@3; @2 discarded", false, false},
        {"@2 discarded; @3", true, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].runs);
        g_autoptr(Scene) scene = scene_new("", cases[i].runs);
        const Lineage *lineage = history_lineage(scene->history);
        const Run *first = history_run(scene->history, 0);
        const Run *second = history_run(scene->history, 1);
        g_assert_cmpint(lineage_follows(lineage, second, first), ==, cases[i].second_follows_first);
        g_assert_cmpint(lineage_follows(lineage, first, second), ==, cases[i].first_follows_second);
    }
}

static void test_turns_go_by_ancestry_and_then_by_time(void)
{
    g_autoptr(Scene) scene = scene_new("", "@3; @1; @2; @1; a:P; @5");
    static const guint in_turn[] = {1, 3, 2, 0, 4, 5};
    for (size_t i = 1; i < G_N_ELEMENTS(in_turn); i++) {
        const Standing *earlier = &history_run(scene->history, in_turn[i - 1])->standing;
        const Standing *later = &history_run(scene->history, in_turn[i])->standing;
        g_assert_cmpuint(earlier->pass_turn, <, earlier->failure_turn);
        g_assert_cmpuint(earlier->failure_turn, <, later->pass_turn);
    }
}

/* `members` has a bit for each run of the history. */
static void assert_barrier_stands_for(const History *history, guint members)
{
    const Lineage *lineage = history_lineage(history);
    guint count = history_run_count(history);
    g_auto(Barrier) barrier = {0};
    for (guint i = 0; i < count; i++)
        if (members & (1U << i))
            barrier_add(&barrier, lineage, history_run(history, i));
    for (guint candidate = 0; candidate < count; candidate++) {
        const Run *run = history_run(history, candidate);
        bool follows_all = true;
        for (guint i = 0; i < count; i++)
            if (members & (1U << i))
                follows_all &= lineage_follows(lineage, run, history_run(history, i));
        g_assert_cmpint(barrier_is_passed_by(&barrier, lineage, run), ==, follows_all);
    }
}

static void test_barrier_is_passed_by_what_follows_all_its_runs(void)
{
    g_autoptr(Scene) scene = scene_new("", "@2; @4; a:P; @3; @5; @2 discarded; @4; @1; @5 ahead; @6; a:P");
    for (guint members = 0; members < 1U << history_run_count(scene->history); members++)
        assert_barrier_stands_for(scene->history, members);
}

void add_lineage_tests(void)
{
    g_test_add_func("/lineage/ancestry", test_ancestry_agrees_with_a_plain_closure);
    g_test_add_func("/lineage/follows", test_follows);
    g_test_add_func("/lineage/turns", test_turns_go_by_ancestry_and_then_by_time);
    g_test_add_func("/lineage/barrier", test_barrier_is_passed_by_what_follows_all_its_runs);
}
