#include "tests/unit/scene.h"

#include "import/import.h"

/* 2025-01-01 */
#define FIRST_DAY (20089 * G_TIME_SPAN_DAY)

typedef struct {
    Run *run;
    RunFile file;
    bool is_dated;
    bool is_ahead;
    float duration;
} RunDraft;

static Ancestry *make_ancestry(void)
{
    static const Revision parents[][2] = {{0}, {1}, {2}, {2}, {3, 4}, {5}};
    Ancestry *ancestry = ancestry_new();
    for (size_t i = 0; i < G_N_ELEMENTS(parents); i++)
        ancestry_add(ancestry, parents[i], G_N_ELEMENTS(parents[i]));
    return ancestry;
}

static Digest digest_of(const char *text)
{
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, text);
    return hasher_digest(hasher);
}

static guint number_in(const char *text)
{
    return (guint)g_ascii_strtoull(text, NULL, 10);
}

static void add_result(const Scene *scene, const RunDraft *draft, const char *name, const char *letter)
{
    static const struct {
        const char *letter;
        Outcome outcome;
        guint8 marks;
    } results[] = {{"P", OUTCOME_PASS, 0},
                   {"F", OUTCOME_FAIL, 0},
                   {"M", OUTCOME_FAIL, MARK_MIXED},
                   {"S", OUTCOME_SKIP, 0},
                   {"L", OUTCOME_LISTED, 0}};
    size_t at = 0;
    while (!g_str_equal(results[at].letter, letter)) {
        at++;
        g_assert_cmpuint(at, <, G_N_ELEMENTS(results));
    }
    Test test = {.id = name, .suite = "", .name = name};
    Row row = {.test = history_intern_test(scene->history, &test),
               .duration = draft->duration,
               .outcome = results[at].outcome,
               .marks = results[at].marks};
    g_array_append_val(draft->run->rows, row);
}

static void add_other_passes(const Scene *scene, const RunDraft *draft, guint count)
{
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("other%u", i);
        add_result(scene, draft, name, "P");
    }
}

static void read_flag(RunDraft *draft, const char *flag)
{
    Run *run = draft->run;
    if (g_str_equal(flag, "complete")) {
        run->extent.claimed_complete = true;
    } else if (g_str_equal(flag, "lifted")) {
        run->lifted = true;
    } else if (g_str_equal(flag, "list")) {
        run->kind = RUN_LIST;
    } else if (g_str_equal(flag, "verify")) {
        run->kind = RUN_VERIFY;
    } else if (g_str_equal(flag, "broken")) {
        run->extent.broken = g_strdup("it was interrupted");
    } else if (g_str_equal(flag, "stopped")) {
        run->extent.may_have_stopped_early = true;
    } else if (g_str_equal(flag, "ahead")) {
        draft->is_ahead = true;
    } else if (g_str_equal(flag, "foreign")) {
        run->standing.credit = CREDIT_OTHER_BRANCH;
        run->standing.failure_weight = WEIGHT_NONE;
    } else {
        g_assert_cmpstr(flag, ==, "discarded");
        run->standing.credit = CREDIT_CHANGES_GONE;
        run->standing.failure_weight = WEIGHT_UNSURE;
        run->standing.is_above_revision = true;
    }
}

static void read_setting(Scene *scene, RunDraft *draft, const char *key, const char *value)
{
    if (g_str_equal(key, "day")) {
        scene->now = FIRST_DAY + number_in(value) * G_TIME_SPAN_DAY;
    } else if (g_str_equal(key, "file")) {
        draft->file.content = digest_of(value);
        draft->is_dated = false;
    } else if (g_str_equal(key, "took")) {
        draft->duration = (float)number_in(value);
    } else if (g_str_equal(key, "packages")) {
        draft->run->code.packages = g_strdup(value);
    } else if (g_str_equal(key, "more")) {
        add_other_passes(scene, draft, number_in(value));
    } else {
        add_result(scene, draft, key, value);
    }
}

static void read_word(Scene *scene, RunDraft *draft, const char *word)
{
    Run *run = draft->run;
    g_auto(GStrv) parts = g_strsplit_set(word, "=:", 2);
    if (word[0] == '@') {
        run->standing.revision = number_in(word + 1);
        run->code.commit = g_strdup(word + 1);
        run->code.tree = object_id_from(word + 1);
    } else if (!parts[1]) {
        read_flag(draft, word);
    } else if (strchr(word, ':')) {
        read_setting(scene, draft, parts[0], parts[1]);
    } else if (g_str_equal(parts[0], "config")) {
        run->config = g_intern_string(parts[1]);
    } else {
        facets_add(run->tags, parts[0], parts[1]);
    }
}

static void add_run(Scene *scene, char **words)
{
    g_autofree char *name = g_strdup_printf("%u.xml", history_run_count(scene->history));
    RunDraft draft = {
        .run = run_new(),
        .file = {.fingerprint = digest_of(name), .content = digest_of(name), .name = name},
        .is_dated = true,
        .duration = -1,
    };
    scene->now += G_TIME_SPAN_HOUR;
    for (char **word = words; *word; word++)
        read_word(scene, &draft, *word);
    gint64 claimed = draft.is_ahead ? scene->now + G_TIME_SPAN_DAY : scene->now;
    draft.file.written_at = draft.is_dated ? claimed : 0;
    draft.run->times.stored = scene->now;
    run_set_times(draft.run, claimed, claimed);
    run_add_file(draft.run, &draft.file);
    rows_fold(draft.run->rows);
    history_add_run(scene->history, draft.run);
}

static void add_runs(Scene *scene, char *line)
{
    g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", -1);
    guint times = number_in(words[0]);
    if (!times)
        add_run(scene, words);
    for (guint i = 0; i < times; i++)
        add_run(scene, words + 1);
}

Scene *scene_new(const char *registry, const char *runs)
{
    Scene *scene = g_new(Scene, 1);
    *scene = (Scene){
        .sources = sources_new(),
        .ancestry = make_ancestry(),
        .history = history_new(),
        .now = FIRST_DAY,
    };
    g_autofree char *text = g_strdup_printf("{version: 1, %s}", registry);
    sources_put(scene->sources, "unskip.yaml", text);
    g_autoptr(GError) error = NULL;
    scene->registry = registry_load("unskip.yaml", scene->sources, importer_get(), &error);
    g_assert_no_error(error);

    g_auto(GStrv) lines = g_strsplit(runs, ";", -1);
    for (char **line = lines; *line; line++)
        add_runs(scene, *line);
    history_set_lineage(scene->history, &(Lineage){.ancestry = scene->ancestry});
    history_order_runs(scene->history);
    return scene;
}

void scene_free(Scene *scene)
{
    history_free(scene->history);
    ancestry_free(scene->ancestry);
    registry_free(scene->registry);
    sources_free(scene->sources);
    g_free(scene);
}
