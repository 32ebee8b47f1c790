#include "model/judge/survey_search.h"

void survey_add_keys(GHashTable *keys, const Facets *facets)
{
    FACETS_EACH (facet, facets)
        if (!g_hash_table_contains(keys, facet.key) && !facet_key_is_built_in(facet.key))
            g_hash_table_add(keys, g_strdup(facet.key));
}

static bool is_under_whole_skip(const TestRecord *record, const GPtrArray *entries, const Subject *subject)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (entry->expect == EXPECT_SKIP && !entry->in_part && !test_record_is_sampled(record, entry) &&
            entry_applies(entry, subject) == TRUTH_TRUE)
            return true;
    }
    return false;
}

/* What a catalog gives by way of a property is as unknown as that property for a test that records none. */
static void note_joined_keys(Survey *survey, Subject *subject)
{
    if (facets_is_empty(subject->layers[LAYER_PROPERTIES]) ||
        facets_is_empty(subject->layers[LAYER_CATALOGS]))
        return;
    g_autoptr(Facets) joined = facets_copy(subject->layers[LAYER_CATALOGS]);
    Subject bare = *subject;
    bare.layers[LAYER_PROPERTIES] = bare.layers[LAYER_REMEMBERED] = NULL;
    deriver_fill(survey->deriver, &bare);
    FACETS_EACH (facet, joined)
        if (!subject_get(&bare, facet.key) && !g_hash_table_contains(survey->property_keys, facet.key))
            g_hash_table_add(survey->property_keys, g_strdup(facet.key));
    deriver_fill(survey->deriver, subject);
}

typedef struct {
    Matcher *matcher;
    Deriver *deriver; /* gives only what entries name, and what no test has had yet */
    GHashTable *named_keys;
    GHashTable *loose_keys; /* those that differ between a test's cells or results */
    GPtrArray *found;
    bool *shows_skips; /* by run index */
} Search;

static void note_derived_keys(Survey *survey, Search *search, const Subject *subject)
{
    guint before = g_hash_table_size(survey->known_keys);
    survey_add_keys(survey->known_keys, subject->layers[LAYER_RULES]);
    survey_add_keys(survey->known_keys, subject->layers[LAYER_CATALOGS]);
    if (g_hash_table_size(survey->known_keys) > before)
        deriver_focus(search->deriver, search->named_keys, survey->known_keys);
}

/* Where no result has facets of its own, a test's name tells whether it is worth a look at its results. */
static bool may_be_selected(Survey *survey, Search *search, guint32 test)
{
    guint count;
    timeline_of(survey->timeline, test, &count);
    if (!count || survey->history->facet_sets->len > 1)
        return count;
    Subject subject = {history_test(survey->history, test), .hidden_keys = search->loose_keys};
    deriver_fill(search->deriver, &subject);
    g_ptr_array_set_size(search->found, 0);
    matcher_find(search->matcher, &subject, search->found);
    bool found = false;
    for (guint i = 0; !found && i < search->found->len; i++)
        found = entry_selects(search->found->pdata[i], &subject) != TRUTH_FALSE;
    note_derived_keys(survey, search, &subject);
    return found;
}

static GPtrArray *find_candidates(Survey *survey, Search *search, guint32 test)
{
    if (!may_be_selected(survey, search, test))
        return NULL;
    g_auto(TestRecord) opened = test_record_open(survey->timeline, search->deriver, test, survey->run_keys);
    const TestRecord *record = &opened;
    bool *shows_skips = search->shows_skips;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    const Row *previous = NULL;
    for (const Sighting *sighting = record->sightings; sighting < record->sightings + record->count;
         sighting++) {
        const Run *run = sighting_run(survey->history, sighting);
        bool undecided = survey->is_complete[sighting->run_index] && !shows_skips[sighting->run_index];
        guint count;
        const Row *rows = sighting_rows(survey->history, sighting, &count);
        for (const Row *row = rows; row < rows + count; row++) {
            bool differs = !previous || previous->facets != row->facets;
            if (row->marks & MARK_SAMPLE || !(differs || (undecided && found->len)))
                continue;
            previous = row;
            Subject subject = test_record_subject(record, run, row);
            if (differs) {
                matcher_find(search->matcher, &subject, found);
                note_derived_keys(survey, search, &subject);
                note_joined_keys(survey, &subject);
            }
            shows_skips[sighting->run_index] |= undecided && is_under_whole_skip(record, found, &subject);
        }
    }
    return found->len ? g_steal_pointer(&found) : NULL;
}

static void add_to_set(void *key, void *value G_GNUC_UNUSED, void *set)
{
    g_hash_table_add(set, key);
}

void survey_search(Survey *survey, bool *shows_skips)
{
    const History *history = survey->history;
    g_autoptr(Matcher) matcher = matcher_new(survey->registry->entries, survey->unsure_keys);
    g_autoptr(Deriver) deriver = deriver_new(survey->registry->rules);
    g_autoptr(GHashTable) named_keys = registry_named_keys(survey->registry),
                          loose_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_hash_table_foreach(survey->unsure_keys, add_to_set, loose_keys);
    g_hash_table_add(loose_keys, "config");
    Search search = {matcher, deriver, named_keys, loose_keys, found, shows_skips};
    for (guint32 test = 0; test < history->tests->len; test++)
        g_ptr_array_add(survey->candidates, find_candidates(survey, &search, test));
}
