#include "model/judge/tag_roles.h"
#include "tests/unit/scene.h"
#include "tests/unit/suites.h"

#define SUPPORTS(range) "policy: {supported: {ort: '" range "'}}"

typedef struct {
    const char *name;
    const char *runs;
    const char *expected; /* each environment, with its state unless it is live */
    const char *registry;
} FateCase;

static const FateCase fate_cases[] = {
    {"legs", "os=linux; os=mac; os=linux", "os=linux, os=mac", ""},
    {"order-of-tags", "os=mac arch=arm; arch=arm os=mac", "arch=arm os=mac", ""},
    {"configs", "config=cpu os=mac; config=cuda os=mac", "cpu os=mac, cuda os=mac", ""},

    {"label", "runner=x; runner=y", "default", "policy: {labels: runner}"},
    {"no-label", "runner=x; runner=y", "runner=x, runner=y", ""},
    {"counter", "build=814; build=815; build=820", "default", ""},
    {"counter-in-each-leg", "os=a build=1; os=b build=1; os=a build=2; os=b build=2", "os=a, os=b", ""},
    {"counter-that-repeats", "2x build=814; build=815; build=816", "default", ""},
    {"small-number-that-repeats", "cuda=11; cuda=12; cuda=11; cuda=12", "cuda=11, cuda=12", ""},
    {"number-that-falls", "shard=2; shard=1", "shard=1, shard=2", ""},
    {"opset-is-no-counter", "opset=17 @1; opset=18 @1", "opset=17, opset=18", ""},
    {"named-number-is-no-counter", "cuda=11 @1; cuda=12 @1", "cuda=11, cuda=12",
     "entries: [{expect: xfail, match: {name: a}, when: cuda < 12, reason: r}]"},

    {"upgrade", "ort=1.22 @1; ort=1.26 @2", "ort=1.22 upgraded, ort=1.26", ""},
    {"two-upgrades", "ort=1.9; ort=1.10; ort=1.11", "ort=1.9 upgraded, ort=1.10 upgraded, ort=1.11", ""},
    {"downgrade", "ort=1.26; ort=1.22", "ort=1.22, ort=1.26", ""},
    {"at-one-commit", "ort=1.22 @1; ort=1.26 @1", "ort=1.22, ort=1.26", ""},
    {"by-turns", "ort=1.22; ort=1.26; ort=1.22; ort=1.26", "ort=1.22, ort=1.26", ""},
    {"old-workflow-after-upgrade", "ort=1.22 @1; ort=1.26 @2; ort=1.22 @1", "ort=1.22 upgraded, ort=1.26",
     ""},
    {"upgrade-of-another-leg", "os=a ort=1.22; os=b ort=1.26", "ort=1.22 os=a, ort=1.26 os=b", ""},
    {"other-build", "torch=2.3+cpu; torch=2.4+cu121", "torch=2.3+cpu, torch=2.4+cu121", ""},
    {"one-up-one-down", "x=1.1 y=2.2; x=1.2 y=2.1", "x=1.1 y=2.2, x=1.2 y=2.1", ""},
    {"upgrade-crosses-no-leg", "py=3.9 @1; py=3.12 @1; py=3.13 @2", "py=3.9, py=3.12 upgraded, py=3.13", ""},
    {"discarded-upgrade", "ort=1.22 @1; ort=1.26 @2 discarded", "ort=1.22, ort=1.26", ""},

    {"supported", "ort=1.22; ort=1.26", "ort=1.22, ort=1.26", SUPPORTS(">=1.22")},
    {"unsupported", "ort=1.22 @1; ort=1.26 @1", "ort=1.22 unsupported, ort=1.26", SUPPORTS(">=1.26")},
    {"unsupported-but-all-there-is", "ort=1.22 os=a; ort=1.26 os=b", "ort=1.22 os=a, ort=1.26 os=b",
     SUPPORTS(">=1.26")},
    {"supported-and-silent", "ort=1.22; 3x ort=1.26 day:99", "ort=1.22 dormant, ort=1.26",
     SUPPORTS(">=1.22")},

    {"silent-for-max-age", "os=a day:1; 3x os=b day:31", "os=a, os=b", ""},
    {"silent-for-longer", "os=a day:1; 3x os=b day:32", "os=a retired, os=b", ""},
    {"first-after-a-pause", "os=a day:1; os=b day:99", "os=a, os=b", ""},
    {"own-max-age", "os=a day:1; 3x os=b day:4", "os=a retired, os=b", "policy: {max_age: 2}"},
    {"silent-config", "config=cpu; 3x config=cuda day:99", "cpu retired, cuda", ""},
    {"listed-config", "config=cpu; 3x config=cuda day:99", "cpu, cuda", "configs: [cpu, cuda]"},
    {"verify-retires-nothing", "os=a; 3x os=b verify day:99", "os=a, os=b minor", ""},
    {"branch-retires-nothing", "os=a; os=b; 3x os=b foreign day:99", "os=a, os=b", ""},
    {"heard-on-a-branch", "os=a; os=a foreign day:98; 3x os=b day:99", "os=a, os=b", ""},

    {"leg-of-a-branch", "os=a; os=b foreign", "os=a, os=b elsewhere", ""},
    {"config-of-a-branch", "config=cpu; config=cuda foreign", "cpu, cuda", ""},
    {"lacks-a-tag", "os=a; os=a arch=arm", "arch=arm os=a, os=a undertagged", ""},
    {"outlives-what-it-fitted", "os=a arch=arm; 3x os=a day:99; os=b arch=arm",
     "arch=arm os=a retired, arch=arm os=b, os=a", ""},
};

static void test_fates(const void *data)
{
    const FateCase *fate = data;
    g_autoptr(Scene) scene = scene_new(fate->registry, fate->runs);
    g_autoptr(Environments) environments = environments_new(scene->registry, scene->history);
    const GPtrArray *all = environments_all(environments);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const Environment *environment = all->pdata[i];
        g_string_append_printf(found, "%s%s", i ? ", " : "", environment->name);
        if (environment->state != ENVIRONMENT_LIVE)
            g_string_append_printf(found, " %s", environment_state_names[environment->state]);
        else if (environment->is_minor)
            g_string_append(found, " minor");
    }
    g_assert_cmpstr(found->str, ==, fate->expected);
}

static void test_membership(void)
{
    g_autoptr(Scene) scene = scene_new("", "os=a arch=arm; os=b arch=arm; os=a; arch=arm");
    g_autoptr(Environments) environments = environments_new(scene->registry, scene->history);
    const Run *tagged = history_run(scene->history, 0);
    const Run *fits_one = history_run(scene->history, 2);
    const Run *fits_both = history_run(scene->history, 3);

    g_assert_cmpint(environments_membership(environments, tagged)->fit, ==, FIT_EXACT);
    g_assert_cmpint(environments_membership(environments, fits_one)->fit, ==, FIT_ONLY);
    g_assert_cmpstr(environments_home_of(environments, fits_one)->name, ==, "arch=arm os=a");
    g_assert_cmpint(environments_membership(environments, fits_both)->fit, ==, FIT_AMBIGUOUS);
    g_assert_cmpuint(environments_membership(environments, fits_both)->legs->len, ==, 2);
    g_assert_null(environments_home_of(environments, fits_both));
}

static char *find_unrepeated(const char *runs)
{
    g_autoptr(Scene) scene = scene_new("", runs);
    g_autoptr(GHashTable) ignored = tags_find_ignored(scene->registry, scene->history);
    return tags_find_unrepeated(scene->history, ignored);
}

static void test_likely_labels(void)
{
    g_autofree char *found = find_unrepeated("job=x; job=y; job=z");
    g_assert_cmpstr(found, ==, "job");
    g_assert_null(find_unrepeated("job=x; job=y"));
    g_assert_null(find_unrepeated("job=x; job=y; job=z; job=x"));
    g_assert_null(find_unrepeated("os=linux; os=mac; os=windows"));
    g_assert_null(find_unrepeated("build=1; build=2; build=3"));
}

void add_environment_tests(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fate_cases); i++) {
        g_autofree char *path = g_strconcat("/environments/fates/", fate_cases[i].name, NULL);
        g_test_add_data_func(path, &fate_cases[i], test_fates);
    }
    g_test_add_func("/environments/membership", test_membership);
    g_test_add_func("/environments/likely-labels", test_likely_labels);
}
