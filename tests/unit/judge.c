#include "tests/unit/scene.h"
#include "tests/unit/suites.h"

#define ENTRY(fields) "entries: [{reason: r, " fields "}]"
#define XFAIL ENTRY("expect: xfail, match: {name: a}")
#define SKIP ENTRY("expect: skip, match: {name: a}")
#define FLAKY ENTRY("expect: flaky, match: {name: a}")
#define XFAIL_WHEN(condition) ENTRY("expect: xfail, match: {name: a}, when: " condition)
#define SUPPORTS(range) "policy: {supported: {ort: '" range "'}}, "

typedef struct {
    const char *name;
    const char *registry;
    const char *runs;
    const char *verdict;
} VerdictCase;

static const VerdictCase verdict_cases[] = {
    {"streak/whole", XFAIL, "a:F; 3x a:P", "removable"},
    {"streak/short", XFAIL, "a:F; 2x a:P", "passing"},
    {"streak/own-length", "policy: {min_passes: 1}, " XFAIL, "a:F; a:P", "removable"},
    {"streak/ended", XFAIL, "3x a:P; a:F", "needed"},
    {"streak/run-without-the-test", XFAIL, "a:P; b:P; 2x a:P", "removable"},
    {"streak/only-skips", SKIP, "3x a:S", "untested"},

    {"legs/one-fails", XFAIL, "os=x a:F; 3x os=y a:P", "partial"},
    {"legs/one-never-ran-it", XFAIL, "os=x b:P; 3x os=y a:P", "passing"},
    {"legs/retired", XFAIL, "os=x a:F; os=y a:P day:40; 2x os=y a:P", "removable"},
    {"legs/laptop-is-not-asked", XFAIL, "os=x b:P verify; 3x os=y a:P", "removable"},
    {"legs/laptop-fails", XFAIL, "os=x a:F verify; 3x os=y a:P", "partial"},
    {"legs/listed-config-never-ran", "configs: [cpu, cuda], " XFAIL, "3x config=cpu a:P", "passing"},
    {"legs/untagged-failure", XFAIL, "3x os=x a:P; 3x os=y a:P; a:F", "needed"},
    {"legs/untagged-passes-of-one-leg", XFAIL, "os=x a:F; 3x a:P", "removable"},

    {"pool/one-pass-in-each", XFAIL, "os=x a:P; os=y a:P; os=z a:P", "removable"},
    {"pool/too-few-in-all", XFAIL, "os=x a:P; os=y a:P", "passing"},
    {"pool/failed-leg-needs-its-own", XFAIL, "os=x a:F; 2x os=x a:P; 9x os=y a:P", "passing"},
    {"pool/failed-leg-lends", XFAIL, "os=x a:F; 3x os=x a:P; os=y a:P", "removable"},
    {"pool/one-file-for-three-legs", XFAIL, "os=x file:f a:P; os=y file:f a:P; os=z file:f a:P", "passing"},
    {"pool/each-test-has-its-own", ENTRY("expect: xfail, match: {name: [a, b]}"), "2x a:P; a:P b:P",
     "passing"},
    {"pool/not-for-flaky-entries", FLAKY, "30x os=x a:P; 29x os=y a:P", "passing"},
    {"pool/flaky-entry-proven", FLAKY, "30x os=x a:P; 30x os=y a:P", "removable"},

    {"versions/upgrade", XFAIL, "ort=1.22 a:F; 3x ort=1.26 a:P", "removable"},
    {"versions/streak-spans-an-upgrade", XFAIL, "ort=1.22 a:F; 2x ort=1.22 a:P; ort=1.26 a:P", "removable"},
    {"versions/upgrade-keeps-the-failure", XFAIL, "ort=1.22 a:F; 3x ort=1.26 b:P", "needed"},
    {"versions/lower-answers-nothing", XFAIL, "ort=1.26 a:F; 3x ort=1.22 a:P", "partial"},
    {"versions/supported", SUPPORTS(">=1.22") XFAIL, "ort=1.22 a:F; 3x ort=1.26 a:P", "partial"},
    {"versions/supported-and-silent", SUPPORTS(">=1.22") XFAIL,
     "ort=1.22 a:F; ort=1.26 a:P day:99; 2x ort=1.26 a:P", "partial"},
    {"versions/dropped", SUPPORTS(">=1.26") XFAIL, "ort=1.22 a:F @1; 3x ort=1.26 a:P @1", "removable"},
    {"versions/obsolete", SUPPORTS(">=1.26") XFAIL_WHEN("ort < 1.26"), "ort=1.26 a:P", "obsolete"},
    {"versions/obsolete-but-failing", SUPPORTS(">=1.26") XFAIL_WHEN("ort < 1.26"), "ort=1.22 a:F", "needed"},
    {"versions/condition-never-met", XFAIL_WHEN("ort < 1.26"), "3x ort=1.26 a:P", "inactive"},
    {"versions/condition-unknown", XFAIL_WHEN("ort < 1.26"), "3x a:P", "untested"},

    {"code/old-failure-runs-again", XFAIL, "a:F @1; 3x a:P @2; a:F @1", "removable"},
    {"code/failure-beside-the-passes", XFAIL, "a:F @4; 3x a:P @3", "needed"},
    {"code/passes-after-the-merge", XFAIL, "a:F @3; a:F @4; 3x a:P @5", "removable"},
    {"code/passes-answer-one-side", XFAIL, "a:F @2; a:F @3; 3x a:P @4", "needed"},
    {"code/foreign-failure", XFAIL, "3x a:P @1; a:F foreign", "removable"},
    {"code/discarded-failure", XFAIL, "3x a:P @2; a:F @1 discarded", "needed"},
    {"code/discarded-failure-answered", XFAIL, "a:F @1 discarded; 3x a:P @2", "removable"},

    {"repeats/at-other-commits", XFAIL, "file:f a:P @1; file:f a:P @2; file:f a:P @3", "removable"},
    {"repeats/one-timestamp", XFAIL, "3x day:1 a:P", "passing"},
    {"repeats/other-durations", XFAIL, "day:1 took:1 a:P; day:1 took:2 a:P; day:1 took:3 a:P", "removable"},
    {"repeats/rounds-of-verify", XFAIL, "3x file:f a:P verify", "removable"},
    {"repeats/failure-counts-again", XFAIL, "file:f a:F; 3x a:P; file:f a:F", "flaky"},

    {"census/gone", XFAIL, "a:F b:P @1; b:P @2 complete", "dead"},
    {"census/never-seen", XFAIL, "b:P complete", "dead"},
    {"census/not-complete", XFAIL, "a:F b:P @1; b:P @2", "needed"},
    {"census/broken", XFAIL, "a:F b:P @1; b:P @2 complete broken", "needed"},
    {"census/foreign", XFAIL, "a:F b:P @1; b:P complete foreign", "needed"},
    {"census/same-code", XFAIL, "a:F b:P @1; b:P @1 complete", "needed"},
    {"census/older-code", XFAIL, "a:F b:P @2; b:P @1 complete", "needed"},
    {"census/code-beside", XFAIL, "a:F b:P @3; b:P @4 complete", "needed"},
    {"census/seen-again", XFAIL, "b:P @1 complete; a:F @2", "needed"},
    {"census/one-leg-of-two", XFAIL, "os=x b:P complete; os=y b:P", "untested"},
    {"census/both-legs", XFAIL, "os=x b:P complete; os=y b:P complete", "dead"},
    {"census/leg-lacks-the-test", XFAIL, "3x os=x a:P @1; os=y b:P @1 complete", "removable"},
    {"census/before-the-test", XFAIL, "os=y b:P @1 complete; 3x os=x a:P @2", "passing"},
    {"census/old", XFAIL, "b:P complete; b:P day:40", "untested"},
    {"census/before-the-entry", ENTRY("expect: xfail, match: {name: a}, added: 2025-02-01"), "b:P complete",
     "untested"},
    {"census/lost-half", XFAIL, "a:F more:30 complete; more:9 complete", "needed"},
    {"census/loss-confirmed", XFAIL, "a:F more:30 complete; 2x more:9 complete", "dead"},
    {"census/small-loss", XFAIL, "a:F more:9 complete; more:1 complete", "dead"},
    {"census/stopped-early", XFAIL, "a:F b:P c:P complete; b:P c:F complete stopped", "needed"},
    {"census/ends-in-a-failure", XFAIL, "a:F b:P complete; b:P c:F complete stopped", "dead"},
    {"census/may-hide-skips", SKIP, "b:P complete", "untested"},
    {"census/lifted-shows-skips", SKIP, "b:P complete lifted", "dead"},
    {"census/list-shows-skips", SKIP, "b:L complete list", "dead"},
    {"census/common-list", XFAIL, "config=cpu b:P; b:L complete list", "dead"},
    {"census/common-list-lacks-a-test", XFAIL, "config=cpu c:P; b:L complete list", "untested"},
    {"census/common-list-ends-no-test", XFAIL, "config=cpu a:F; config=cpu b:P; b:L complete list", "needed"},
};

typedef struct {
    const char *name;
    const char *runs;
    const char *recent;
    Stability stability;
} StabilityCase;

static const StabilityCase stability_cases[] = {
    {"fixed", "a:F @1; a:P @2", "FP", STABLE},
    {"broken", "a:P @1; a:F @2", "PF", STABLE},
    {"in-one-run", "a:M; a:P", "MP", UNSTABLE_IN_ONE_RUN},
    {"by-turns", "a:F @1; a:P @2; a:F @3", "FPF", UNSTABLE_BY_TURNS},
    {"on-one-tree", "a:F @1; a:P @1", "FP", UNSTABLE_ON_ONE_TREE},
    {"other-packages", "a:F @1 packages:x; a:P @1 packages:y", "FP", STABLE},
    {"same-packages", "a:F @1 packages:x; a:P @1 packages:x", "FP", UNSTABLE_ON_ONE_TREE},
    {"old-workflow", "a:F @1; a:P @2; a:F @1", "FFP", STABLE},
    {"sides-of-a-merge", "a:F @2; a:P @3; a:F @4", "FPF", STABLE},
    {"discarded-failure", "a:F @1; a:P @2; a:F @2 discarded", "FPF", STABLE},
    {"edge-of-the-window", "a:M; 29x a:P", "MPPPPPPPPPPPPPPPPPPPPPPPPPPPPP", UNSTABLE_IN_ONE_RUN},
    {"past-the-window", "a:M; 30x a:P", "PPPPPPPPPPPPPPPPPPPPPPPPPPPPPP", STABLE},
};

typedef struct {
    const char *name;
    const char *registry;
    const char *runs;
    guint streak; /* of the first cell */
    Discount discount;
} DiscountCase;

static const DiscountCase discount_cases[] = {
    {"not-in-head", XFAIL, "a:F @1; 3x a:P @1 discarded", 0, DISCOUNT_NOT_IN_HEAD},
    {"lacks-a-tag", XFAIL, "os=x a:F; os=y a:F; 3x a:P", 0, DISCOUNT_LACKS_TAG},
    {"clock-ahead", XFAIL, "a:F; 3x a:P ahead", 0, DISCOUNT_CLOCK_AHEAD},
    {"older-code", XFAIL, "a:F @2; 3x a:P @1", 0, DISCOUNT_OLDER_CODE},
    {"same-time", XFAIL, "a:F day:1; a:P day:1", 0, DISCOUNT_BEFORE_FAILURE},
    {"masked-since", SKIP, "3x a:P; a:S", 0, DISCOUNT_MASKED_SINCE},
    {"lifted-between-skips", SKIP, "a:S; 3x a:P lifted; a:S", 3, DISCOUNT_NONE},
    {"before-the-entry", ENTRY("expect: xfail, match: {name: a}, added: 2025-01-10"), "2x a:P; a:P day:20", 1,
     DISCOUNT_BEFORE_ENTRY},
    {"repeated", XFAIL, "3x file:f a:P", 1, DISCOUNT_REPEATED},
    {"old", XFAIL, "3x a:P; b:P day:40", 3, DISCOUNT_OLD},
    {"renewed", XFAIL, "2x a:P; a:P day:40", 3, DISCOUNT_NONE},
    {"before-the-upgrade", XFAIL, "3x ort=1.22 a:P; ort=1.26 b:P", 3, DISCOUNT_BEFORE_UPGRADE},
};

static const Cell *first_cell(const Judgement *judgement)
{
    g_assert_cmpuint(judgement_at(judgement, 0)->cells->len, >, 0);
    return assessment_cell(judgement_at(judgement, 0), 0);
}

static void test_verdict(const void *data)
{
    const VerdictCase *expected = data;
    g_autoptr(Scene) scene = scene_new(expected->registry, expected->runs);
    g_autoptr(Judgement) judgement = judgement_new(scene->registry, scene->history);
    g_assert_cmpstr(verdict_names[judgement_at(judgement, 0)->verdict], ==, expected->verdict);
}

static void test_stability(const void *data)
{
    const StabilityCase *expected = data;
    g_autoptr(Scene) scene = scene_new(XFAIL, expected->runs);
    g_autoptr(Judgement) judgement = judgement_new(scene->registry, scene->history);
    g_assert_cmpstr(first_cell(judgement)->recent, ==, expected->recent);
    g_assert_cmpint(first_cell(judgement)->stability, ==, expected->stability);
}

static void test_discount(const void *data)
{
    const DiscountCase *expected = data;
    g_autoptr(Scene) scene = scene_new(expected->registry, expected->runs);
    g_autoptr(Judgement) judgement = judgement_new(scene->registry, scene->history);
    const Cell *cell = first_cell(judgement);
    g_assert_cmpuint(cell->streak, ==, expected->streak);
    g_assert_cmpint(cell->discount, ==, expected->discount);
    g_assert_cmpint(cell_is_proven(cell), ==, expected->discount == DISCOUNT_NONE);
}

static void add_case(const char *table, const char *name, const void *data, GTestDataFunc test)
{
    g_autofree char *path = g_strjoin("/", "/judge", table, name, NULL);
    g_test_add_data_func(path, data, test);
}

void add_judge_tests(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(verdict_cases); i++)
        add_case("verdict", verdict_cases[i].name, &verdict_cases[i], test_verdict);
    for (size_t i = 0; i < G_N_ELEMENTS(stability_cases); i++)
        add_case("stability", stability_cases[i].name, &stability_cases[i], test_stability);
    for (size_t i = 0; i < G_N_ELEMENTS(discount_cases); i++)
        add_case("discount", discount_cases[i].name, &discount_cases[i], test_discount);
}
