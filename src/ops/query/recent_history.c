#include "ops/query/recent_history.h"

#include "base/text.h"
#include "model/history/cause.h"
#include "model/history/mark_runs.h"

enum { RUNS_OF_A_KIND = 10, MOST_RUNS = 100, MOST_MESSAGE_CHARACTERS = 600, KIND_COUNT = RUN_VERIFY + 1 };

/* Kinds are counted apart, as each `verify` stores several runs of a few tests. */
static GPtrArray *choose_runs(const HistoryIndex *index)
{
    GPtrArray *runs = g_ptr_array_new();
    g_autofree guint *taken =
        g_new0(guint, (gsize)environments_all(index->environments)->len * KIND_COUNT + 1);
    for (guint i = history_run_count(index->history); i-- > 0 && runs->len < MOST_RUNS;) {
        Run *run = history_run(index->history, i);
        const Environment *own = environments_membership(index->environments, run)->own;
        if (!own || run_is_foreign(run) || run_is_of_marks(run))
            continue;
        const Environment *environment = own->current ? own->current : own;
        if (taken[environment->index * KIND_COUNT + run->kind]++ < RUNS_OF_A_KIND)
            g_ptr_array_insert(runs, 0, run);
    }
    return runs;
}

/* Lists count only where there is no result: they say that a test exists, not that it stopped running. */
static void find_newest(const HistoryIndex *index, const TestRecord *record, RecentTest *test)
{
    g_autoptr(GPtrArray) settled = g_ptr_array_new();
    test->newest = NO_OUTCOME;
    for (guint i = record->results->count; i-- > 0;) {
        const Sighting *sighting = &record->results->sightings[i];
        const char *config = sighting->run->config;
        if (g_ptr_array_find(settled, config, NULL))
            continue;
        if (sighting->run->kind != RUN_LIST)
            g_ptr_array_add(settled, (char *)config);
        const Row *row = sighting_result(sighting);
        bool is_worse = test->newest == NO_OUTCOME || row->outcome > test->newest;
        if (is_worse && history_index_has_test(index, record, NULL, config)) {
            test->newest = row->outcome;
            test->failure = outcome_is_failing(row->outcome) ? row->failure : 0;
        }
    }
}

static char *describe_facets(const TestRecord *record)
{
    for (guint i = record->results->count; i-- > 0;) {
        const Sighting *sighting = &record->results->sightings[i];
        if (run_is_of_marks(sighting->run))
            continue;
        Subject subject = test_record_subject(record, sighting->run, sighting_result(sighting));
        subject.layers[LAYER_TAGS] = NULL;
        Facets *facets = subject_flatten(&subject);
        char *text = facets_describe(facets);
        facets_free(facets);
        return text;
    }
    return NULL;
}

/* `places` gives each run's place among the recent ones, from 1; or 0. */
static void read_test(const HistoryIndex *index, const guint *places, guint32 number, RecentHistory *recent)
{
    g_auto(TestRecord) record = test_record_open_alone(&index->records, number);
    RecentTest *test = &g_array_index(recent->tests, RecentTest, number);
    if (!record.results->count)
        return;
    test->facets = describe_facets(&record);
    test->outcomes = g_malloc(recent->runs->len + 1);
    memset(test->outcomes, NO_OUTCOME, recent->runs->len);
    for (guint i = 0; i < record.results->count; i++) {
        const Sighting *sighting = &record.results->sightings[i];
        guint place = places[sighting->run->index];
        if (place)
            test->outcomes[place - 1] = sighting_result(sighting)->outcome;
    }
    find_newest(index, &record, test);
}

static char *start_of(const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    if (g_utf8_strlen(valid, -1) <= MOST_MESSAGE_CHARACTERS)
        return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, MOST_MESSAGE_CHARACTERS) = '\0';
    return g_strconcat(valid, "…", NULL);
}

static bool load_failure(Project *project, RecentHistory *recent, guint32 number, GError **error)
{
    if (g_hash_table_contains(recent->failures, GUINT_TO_POINTER(number)))
        return true;
    g_auto(Failure) failure = {0};
    if (!failure_load(&project->failures, number, &failure, error))
        return false;
    FailureSummary *summary = g_new(FailureSummary, 1);
    summary->cause = cause_of(&failure);
    summary->message = start_of(text_or(failure.message, text_or(failure.text, "(no message)")));
    g_hash_table_insert(recent->failures, GUINT_TO_POINTER(number), summary);
    return true;
}

static bool load_failures(Project *project, const Judgement *judgement, RecentHistory *recent, GError **error)
{
    for (guint i = 0; i < recent->tests->len; i++)
        if (!load_failure(project, recent, g_array_index(recent->tests, RecentTest, i).failure, error))
            return false;
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        for (guint j = 0; j < assessment->cells->len; j++)
            if (!load_failure(project, recent, assessment_cell(assessment, j)->failure.text, error))
                return false;
    }
    return true;
}

static void recent_test_clear(void *data)
{
    RecentTest *test = data;
    g_free(test->facets);
    g_free(test->outcomes);
}

static void summary_free(void *data)
{
    FailureSummary *summary = data;
    g_free(summary->cause);
    g_free(summary->message);
    g_free(summary);
}

RecentHistory *recent_history_new(Project *project, const Judgement *judgement, GError **error)
{
    const History *history = project->history;
    g_autoptr(RecentHistory) recent = g_new(RecentHistory, 1);
    recent->runs = choose_runs(judgement->index);
    recent->failures = g_hash_table_new_full(NULL, NULL, NULL, summary_free);
    recent->tests = g_array_new(FALSE, TRUE, sizeof(RecentTest));
    g_array_set_clear_func(recent->tests, recent_test_clear);
    g_array_set_size(recent->tests, history_test_end(history));

    g_autofree guint *places = g_new0(guint, history_run_count(history) + 1);
    for (guint i = 0; i < recent->runs->len; i++)
        places[((Run *)recent->runs->pdata[i])->index] = i + 1;
    for (guint32 test = 1; test < history_test_end(history); test++)
        if (history_test(history, test)->id)
            read_test(judgement->index, places, test, recent);
    return load_failures(project, judgement, recent, error) ? g_steal_pointer(&recent) : NULL;
}

void recent_history_free(RecentHistory *recent)
{
    g_ptr_array_unref(recent->runs);
    g_array_unref(recent->tests);
    g_hash_table_unref(recent->failures);
    g_free(recent);
}
