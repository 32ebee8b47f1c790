#include "model/judge/survey.h"

#include "model/judge/survey_search.h"

/* Run indexes, or -1. */
typedef struct {
    int newest;
    int newest_showing_skips; /* a harness that drops skipped tests from its report could not have made it */
} Census;

static GHashTable *key_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void note_row_keys(Survey *survey, const Run *run, guint8 *seen)
{
    for (guint i = 0; i < run->rows->len && survey->history->facet_sets->len > 1; i++) {
        const Row *row = run_row(run, i);
        guint8 role = row->marks & MARK_SAMPLE ? 1 : 2;
        if (seen[row->facets] & role)
            continue;
        seen[row->facets] |= role;
        const Facets *facets = history_facets(survey->history, row->facets);
        survey_add_keys(row->marks & MARK_SAMPLE ? survey->unsure_keys : survey->property_keys, facets);
        survey_add_keys(survey->known_keys, facets);
    }
}

static void note_run(Survey *survey, guint index)
{
    const Run *run = history_run(survey->history, index);
    GHashTable *sets[] = {survey->run_keys, survey->unsure_keys, survey->known_keys};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        survey_add_keys(sets[i], run->tags);
        survey_add_keys(sets[i], run->shared_keys);
    }
    survey->is_complete[index] = run_is_complete(run);
    GPtrArray *tag_sets = g_hash_table_lookup(survey->tag_sets, run->config);
    if (!tag_sets)
        g_hash_table_insert(survey->tag_sets, (char *)run->config, tag_sets = g_ptr_array_new());
    if (!g_ptr_array_find_with_equal_func(tag_sets, run->tags, facets_equal, NULL))
        g_ptr_array_add(tag_sets, run->tags);
}

/* A config that ran only on another branch must still agree. */
static GPtrArray *configs_that_must_agree(const Registry *registry, const History *history)
{
    GPtrArray *configs = g_ptr_array_copy(registry->configs, NULL, NULL);
    for (guint i = 0; !registry->configs->len && i < history->runs->len; i++)
        if (!g_ptr_array_find(configs, history_run(history, i)->config, NULL))
            g_ptr_array_add(configs, (char *)history_run(history, i)->config);
    if (!configs->len)
        g_ptr_array_add(configs, (char *)g_intern_static_string(DEFAULT_CONFIG));
    return configs;
}

static void note_census(Survey *survey, guint index, bool shows_skips)
{
    const Run *run = history_run(survey->history, index);
    Census *census = g_hash_table_lookup(survey->censuses, run->config);
    if (!census) {
        census = g_new(Census, 1);
        *census = (Census){-1, -1};
        g_hash_table_insert(survey->censuses, (char *)run->config, census);
    }
    census->newest = (int)index;
    if (shows_skips || run->lifted || run->kind == RUN_LIST)
        census->newest_showing_skips = (int)index;
}

/* The newest complete list without a config, or -1. Once results come without a config too, `default` is a
 * config like any other, and its lists are its own. */
static int find_common_list(const Survey *survey)
{
    int newest = -1;
    for (guint i = 0; i < survey->history->runs->len; i++) {
        const Run *run = history_run(survey->history, i);
        if (!g_str_equal(run->config, DEFAULT_CONFIG))
            continue;
        if (run->kind != RUN_LIST)
            return -1;
        if (survey->is_complete[i])
            newest = (int)i;
    }
    return newest;
}

/* A config whose newest run has a test that the common list lacks has tests of its own. */
static void note_unlisted_configs(Survey *survey)
{
    const History *history = survey->history;
    const Run *list = history_run(history, (guint)survey->common_list);
    g_autofree bool *is_listed = g_new0(bool, history->tests->len);
    for (guint i = 0; i < list->rows->len; i++)
        is_listed[run_row(list, i)->test] = true;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = history->runs->len; i-- > 0;) {
        const Run *run = history_run(history, i);
        bool is_newest = !run->foreign && g_hash_table_add(seen, (char *)run->config);
        for (guint j = 0; is_newest && j < run->rows->len; j++)
            if (!is_listed[run_row(run, j)->test])
                g_hash_table_add(survey->unlisted_configs, (char *)run->config);
    }
}

static void candidates_free(void *entries)
{
    if (entries)
        g_ptr_array_unref(entries);
}

Survey *survey_new(const Registry *registry, const History *history)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .registry = registry,
        .history = history,
        .timeline = timeline_new(history),
        .deriver = deriver_new(registry->rules),
        .configs = configs_that_must_agree(registry, history),
        .run_keys = key_set_new(),
        .property_keys = key_set_new(),
        .unsure_keys = key_set_new(),
        .known_keys = key_set_new(),
        .candidates = g_ptr_array_new_full(history->tests->len, candidates_free),
        .censuses = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .tag_sets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .unlisted_configs = g_hash_table_new(NULL, NULL),
        .is_complete = g_new0(bool, history->runs->len + 1),
    };
    g_hash_table_add(survey->run_keys, g_strdup("strict"));
    g_autofree guint8 *seen_sets = g_new0(guint8, history->facet_sets->len);
    for (guint i = 0; i < history->runs->len; i++) {
        if (!history_run(history, i)->foreign) {
            note_run(survey, i);
            note_row_keys(survey, history_run(history, i), seen_sets);
        }
    }
    g_autofree bool *shows_skips = g_new0(bool, history->runs->len + 1);
    survey_search(survey, shows_skips);
    for (guint i = 0; i < history->runs->len; i++)
        if (survey->is_complete[i])
            note_census(survey, i, shows_skips[i]);
    survey->common_list = find_common_list(survey);
    if (survey->common_list >= 0)
        note_unlisted_configs(survey);
    return survey;
}

void survey_free(Survey *survey)
{
    GHashTable *tables[] = {survey->run_keys,        survey->property_keys, survey->unsure_keys,
                            survey->known_keys,      survey->censuses,      survey->tag_sets,
                            survey->unlisted_configs};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    timeline_free(survey->timeline);
    deriver_free(survey->deriver);
    g_ptr_array_unref(survey->configs);
    g_ptr_array_unref(survey->candidates);
    g_free(survey->is_complete);
    g_free(survey);
}

TestRecord survey_record(const Survey *survey, guint32 test)
{
    return test_record_open(survey->timeline, survey->deriver, test, survey->run_keys);
}

int survey_census(const Survey *survey, const Entry *entry, const char *config)
{
    const Census *census = g_hash_table_lookup(survey->censuses, config);
    int index = g_hash_table_contains(survey->unlisted_configs, config) ? -1 : survey->common_list;
    if (census)
        index = entry && entry->expect == EXPECT_SKIP ? census->newest_showing_skips : census->newest;
    return index >= 0 && entry && history_run(survey->history, (guint)index)->at < entry->dates.added_at
               ? -1
               : index;
}

/* Whether the test's own config shows that it was written after run `index`. */
static bool is_newer_than(const Survey *survey, const TestRecord *record, int index)
{
    const Sighting *first = record->sightings;
    const char *config = sighting_run(survey->history, first)->config;
    for (guint i = 0; (int)first->run_index > index && i < first->run_index; i++)
        if (survey->is_complete[i] && history_run(survey->history, i)->config == config)
            return true;
    return false;
}

/* Only a config's own complete run can end a test that was seen there. */
static bool outlives_common_list(const Survey *survey, const TestRecord *record, const char *config)
{
    for (guint i = 0; i < record->count; i++)
        if ((int)record->sightings[i].run_index >= survey->common_list ||
            sighting_run(survey->history, &record->sightings[i])->config == config)
            return true;
    return false;
}

bool survey_has_cell(const Survey *survey, const TestRecord *record, const Entry *entry, const char *config)
{
    if (!record->count)
        return false;
    int census = survey_census(survey, entry, config);
    if (census >= 0 && history_run(survey->history, (guint)census)->config != config)
        return outlives_common_list(survey, record, config);
    for (guint i = record->count; i-- > 0 && (int)record->sightings[i].run_index >= census;)
        if (sighting_run(survey->history, &record->sightings[i])->config == config)
            return true;
    return census < 0 || is_newer_than(survey, record, census);
}

bool survey_presume(const Survey *survey, const TestRecord *record, const char *config, guint choice,
                    Subject *subject)
{
    const GPtrArray *tag_sets = g_hash_table_lookup(survey->tag_sets, config);
    if (choice >= (tag_sets ? tag_sets->len : 1))
        return false;
    *subject = (Subject){
        .test = history_test(survey->history, record->test),
        .config = config,
        .layers = {[LAYER_REMEMBERED] = record->remembered,
                   [LAYER_TAGS] = tag_sets ? tag_sets->pdata[choice] : NULL},
        .open_keys = record->sample_keys ? survey->unsure_keys : survey->run_keys,
    };
    deriver_fill(record->deriver, subject);
    return true;
}
