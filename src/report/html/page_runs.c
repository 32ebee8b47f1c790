#include "report/html/page_runs.h"

#include "base/clock.h"
#include "model/history/mark_runs.h"
#include "report/html/page_values.h"
#include "report/phrases.h"

/* By Outcome, and then NO_OUTCOME; page/outcomes.js reads them. A capital says that the test was masked. */
static const char OUTCOME_LETTERS[] = "lspuxfe-";

static void add_environments(Json *list, const Environments *environments)
{
    const GPtrArray *all = environments_all(environments);
    for (guint i = 0; i < all->len; i++) {
        const Environment *environment = all->pdata[i];
        Json *item = json_append_object(list);
        page_set_text(item, "name", environment->name);
        page_set_text(item, "state", environment_state_names[environment->state]);
    }
}

static bool has_tags_of(const Run *run, const Environment *environment)
{
    FACETS_EACH (tag, environment->tags)
        if (!facets_have(run->tags, tag.key, tag.value))
            return false;
    return environment->config == run->config;
}

/* No environment counts a run that `gc` has emptied, so it goes with the one that fits it best. */
static const Environment *guess_environment(Environments *environments, const Run *run)
{
    const GPtrArray *all = environments_all(environments);
    const Environment *best = NULL;
    for (guint i = 0; i < all->len; i++)
        if (has_tags_of(run, all->pdata[i]) && (!best || environment_fits(best, all->pdata[i])))
            best = all->pdata[i];
    const GPtrArray *judged = environments_in(environments, run->config);
    return best || judged->len != 1 ? best : judged->pdata[0];
}

/* `environment` may be NULL. A chart goes on across upgrades. */
static void add_run(Json *list, const Run *run, const Environment *environment, const TrendPoint *point)
{
    const Environment *line = environment && environment->current ? environment->current : environment;
    Json *item = json_append_object(list);
    json_set_int(item, "number", run->number);
    page_take_text(item, "label", run_label(run));
    page_take_text(item, "at", clock_format(run->times.first));
    page_set_text(item, "environment", environment ? environment->name : run->config);
    page_set_text(item, "chart", line ? line->name : run->config);
    page_set_text(item, "config", g_str_equal(run->config, DEFAULT_CONFIG) ? NULL : run->config);
    page_take_text(item, "traits", phrase_run_traits(run));
    page_take_text(item, "outcomes", phrase_run_counts(run));
    json_set_bool(item, "lifted", run->lifted);
    if (!point)
        return;
    Json *counts = json_add_object(item, "counts");
    json_set_int(counts, "tests", point->counts.tests);
    json_set_int(counts, "masked", point->counts.masked);
    json_set_int(counts, "passing", point->counts.passing);
    json_set_int(counts, "byRunner", point->counts.by_runner);
}

static void add_runs(Json *list, const Overview *overview, GHashTable *points)
{
    const History *history = overview->project->history;
    Environments *environments = overview->judgement->index->environments;
    const GPtrArray *emptied = history_emptied_runs(history);
    for (guint i = 0; i < emptied->len; i++) {
        const Run *run = emptied->pdata[i];
        if (g_hash_table_contains(points, run))
            add_run(list, run, guess_environment(environments, run), g_hash_table_lookup(points, run));
    }
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        if (!run_is_of_marks(run))
            add_run(list, run, environments_membership(environments, run)->own,
                    g_hash_table_lookup(points, run));
    }
}

/* Its newest outcome, and then that of each recent run. `points` has one for each of those, or NULL. */
static Json *spell_outcomes(const RecentTest *test, guint32 number, const GPtrArray *points)
{
    g_autofree char *letters = g_malloc0(points->len + 2);
    letters[0] = OUTCOME_LETTERS[test->newest];
    for (guint i = 0; i < points->len; i++) {
        letters[i + 1] = OUTCOME_LETTERS[test->outcomes[i]];
        if (points->pdata[i] && trend_point_masks(points->pdata[i], number))
            letters[i + 1] = g_ascii_toupper(letters[i + 1]);
    }
    return json_from_text(letters);
}

/* In columns, which compress better, by test number. A test without results has only its id. */
static void add_tests(Json *columns, const Overview *overview, const GPtrArray *points)
{
    const GArray *tests = overview->recent->tests;
    Json *ids = json_add_array(columns, "ids");
    Json *facets = json_add_array(columns, "facets");
    Json *outcomes = json_add_array(columns, "outcomes");
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 number = 0; number < tests->len; number++) {
        const RecentTest *test = &g_array_index(tests, RecentTest, number);
        json_object_array_add(ids, number ? page_text(history_test(overview->project->history, number)->id)
                                          : NULL);
        json_object_array_add(facets, page_text(test->facets));
        json_object_array_add(outcomes, test->outcomes ? spell_outcomes(test, number, points) : NULL);
        g_array_append_val(failures, test->failure);
    }
    json_object_object_add(columns, "failures", page_numbers(failures));
}

static void add_failure(void *number, void *summary, void *failures)
{
    g_autofree char *key = g_strdup_printf("%u", GPOINTER_TO_UINT(number));
    Json *item = json_add_object(failures, key);
    page_set_text(item, "cause", ((FailureSummary *)summary)->cause);
    page_set_text(item, "message", ((FailureSummary *)summary)->message);
}

void page_add_runs(Json *root, const Overview *overview)
{
    const Trend *trend = overview->trend;
    g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < trend->points->len; i++)
        g_hash_table_insert(points, (Run *)trend_point(trend, i)->run, (TrendPoint *)trend_point(trend, i));
    add_environments(json_add_array(root, "environments"), overview->judgement->index->environments);
    add_runs(json_add_array(root, "runs"), overview, points);
    json_set_int(root, "uncountedRuns", trend->unknown_runs);

    Json *recent_runs = json_add_array(root, "recentRuns");
    g_autoptr(GPtrArray) recent_points = g_ptr_array_new();
    for (guint i = 0; i < overview->recent->runs->len; i++) {
        const Run *run = overview->recent->runs->pdata[i];
        Json *item = json_append_object(recent_runs);
        json_set_int(item, "number", run->number);
        json_set_bool(item, "hasEveryTest", !run->extent.trimmed && !run->unpulled);
        g_ptr_array_add(recent_points, g_hash_table_lookup(points, run));
    }
    add_tests(json_add_object(root, "tests"), overview, recent_points);
    g_hash_table_foreach(overview->recent->failures, add_failure, json_add_object(root, "failures"));
}
