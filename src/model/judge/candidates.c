#include "model/judge/candidates.h"

#include "model/match/matcher.h"

typedef struct {
    RecordSource source; /* its deriver gives only what entries name, and what no test has had yet */
    Deriver *full_deriver;
    const TestSet *unpulled;
    FacetKeys *keys;
    Matcher *matcher;
    GHashTable *named_keys;
    GHashTable *loose_keys; /* those that differ between a test's cells or results */
    bool names_suffice;     /* no such key is needed to look up entries */
    GPtrArray *scratch;
    bool *is_complete; /* by run index */
    SkipsShown *shows_skips;
    bool has_deselecting_list;
} CandidateSearch;

static void note_whole_skips(const TestRecord *record, const GPtrArray *entries, const Subject *subject,
                             SkipsShown *shown)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (entry->expect == EXPECT_SKIP && !entry->in_part && !test_record_is_sampled(record, entry) &&
            entry_applies(entry, subject) == TRUTH_TRUE) {
            shown->any = true;
            shown->deselected |= entry_is_shown(entry, SHOWN_ABSENT);
        }
    }
}

static bool may_show_more(const CandidateSearch *search, guint run)
{
    if (!search->is_complete[run])
        return false;
    bool is_list = history_run(search->source.history, run)->kind == RUN_LIST;
    if (search->has_deselecting_list && is_list)
        return !search->shows_skips[run].deselected;
    return !search->shows_skips[run].any;
}

static bool has_deselecting_list(const Registry *registry)
{
    for (guint i = 0; i < registry->entries->len; i++)
        if (entry_is_shown(registry->entries->pdata[i], SHOWN_ABSENT))
            return true;
    return false;
}

/* What a catalog gives by way of a property is as unknown as that property for a test that records none. */
static void note_joined_keys(const CandidateSearch *search, const Subject *subject)
{
    const Facets *joined = subject->layers[LAYER_CATALOGS];
    if (facets_is_empty(subject->layers[LAYER_PROPERTIES]) || facets_is_empty(joined))
        return;
    Subject bare = *subject;
    bare.layers[LAYER_PROPERTIES] = NULL;
    bare.layers[LAYER_REMEMBERED] = NULL;
    deriver_fill(search->full_deriver, &bare);
    FACETS_EACH (facet, joined)
        if (!subject_get(&bare, facet.key) && !g_hash_table_contains(search->keys->of_properties, facet.key))
            g_hash_table_add(search->keys->of_properties, g_strdup(facet.key));
}

static bool has_new_key(const CandidateSearch *search, const Facets *facets)
{
    FACETS_EACH (facet, facets)
        if (!g_hash_table_contains(search->keys->known, facet.key) && !facet_key_is_built_in(facet.key))
            return true;
    return false;
}

static bool derives_new_key(const CandidateSearch *search, const Subject *subject)
{
    return has_new_key(search, subject->layers[LAYER_RULES]) ||
           has_new_key(search, subject->layers[LAYER_CATALOGS]);
}

static void note_derived_keys(const CandidateSearch *search, const Subject *subject)
{
    if (!derives_new_key(search, subject))
        return;
    key_set_add(search->keys->known, subject->layers[LAYER_RULES]);
    key_set_add(search->keys->known, subject->layers[LAYER_CATALOGS]);
    deriver_focus(search->source.deriver, search->named_keys, search->keys->known);
}

/* `previous` is the last result that was looked at, or NULL. */
static const Row *search_sighting(const CandidateSearch *search, const TestRecord *record,
                                  const Sighting *sighting, const Row *previous, GPtrArray *found)
{
    guint run = sighting->run->index;
    bool is_undecided = may_show_more(search, run);
    for (const Row *row = sighting->rows; row < sighting->rows + sighting->count; row++) {
        bool differs = !previous || previous->facets != row->facets;
        if (row_is_sample(row) || !(differs || (is_undecided && found->len)))
            continue;
        previous = row;
        Subject subject = test_record_subject(record, sighting->run, row);
        if (differs) {
            matcher_find(search->matcher, &subject, found);
            note_derived_keys(search, &subject);
            note_joined_keys(search, &subject);
        }
        if (is_undecided)
            note_whole_skips(record, found, &subject, &search->shows_skips[run]);
    }
    return previous;
}

/* Also notes the keys that the test derives, and the runs that show skips. */
static void search_results(const CandidateSearch *search, guint32 test, GPtrArray *found)
{
    g_auto(TestRecord) record = test_record_open(&search->source, test);
    const Row *previous = NULL;
    for (guint i = 0; i < record.results->count; i++)
        previous = search_sighting(search, &record, &record.results->sightings[i], previous, found);
}

/* Whether a result under these entries could tell that its run shows skips, where none has yet. */
static bool may_show_skips(const CandidateSearch *search, const GPtrArray *entries)
{
    bool has_skip = false;
    for (guint i = 0; i < entries->len; i++)
        has_skip |= ((Entry *)entries->pdata[i])->expect == EXPECT_SKIP;
    for (guint run = 0; has_skip && run < history_run_count(search->source.history); run++)
        if (may_show_more(search, run))
            return true;
    return false;
}

/* Reading results is slow, so it is done only where they can tell something new. */
static void search_name(const CandidateSearch *search, guint32 test, GPtrArray *found)
{
    Subject subject = {.test = history_test(search->source.history, test), .hidden_keys = search->loose_keys};
    deriver_fill(search->source.deriver, &subject);
    matcher_find(search->matcher, &subject, found);
    for (guint i = found->len; i-- > 0;)
        if (entry_selects(found->pdata[i], &subject) == TRUTH_FALSE)
            g_ptr_array_remove_index(found, i);
    if (derives_new_key(search, &subject) || may_show_skips(search, found)) {
        g_autoptr(GPtrArray) unfiltered = g_ptr_array_new();
        search_results(search, test, unfiltered);
    }
}

static GPtrArray *find_for_test(const CandidateSearch *search, guint32 test)
{
    if (!history_test(search->source.history, test)->id)
        return NULL;
    GPtrArray *found = search->scratch;
    g_ptr_array_set_size(found, 0);
    if (test_set_has(search->unpulled, test)) {
        Subject subject = {.test = history_test(search->source.history, test)};
        deriver_fill(search->source.deriver, &subject);
        note_derived_keys(search, &subject);
    }
    if (search->names_suffice)
        search_name(search, test, found);
    else
        search_results(search, test, found);
    return found->len ? g_ptr_array_copy(found, NULL, NULL) : NULL;
}

static void add_to_set(void *key, void *value G_GNUC_UNUSED, void *set)
{
    g_hash_table_add(set, key);
}

static void entries_free(void *entries)
{
    if (entries)
        g_ptr_array_unref(entries);
}

Candidates candidates_find(const Registry *registry, const RecordSource *source, const TestSet *unpulled,
                           FacetKeys *keys)
{
    const History *history = source->history;
    Candidates candidates = {
        .by_test = g_ptr_array_new_full(history_test_end(history), entries_free),
        .shows_skips = g_new0(SkipsShown, history_run_count(history) + 1),
    };
    g_autoptr(Matcher) matcher = matcher_new(registry->entries, keys->unsure);
    g_autoptr(Deriver) deriver = deriver_new(registry->rules);
    g_autoptr(GHashTable) named_keys = registry_named_keys(registry);
    g_autoptr(GHashTable) loose_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_foreach(keys->unsure, add_to_set, loose_keys);
    g_hash_table_foreach(keys->of_properties, add_to_set, loose_keys);
    g_hash_table_add(loose_keys, "config");
    g_autoptr(GPtrArray) scratch = g_ptr_array_new();
    g_autofree bool *is_complete = g_new0(bool, history_run_count(history) + 1);
    for (guint i = 0; i < history_run_count(history); i++)
        is_complete[i] = run_is_complete(history_run(history, i)) && !run_is_foreign(history_run(history, i));
    CandidateSearch search = {
        .source = *source,
        .full_deriver = source->deriver,
        .unpulled = unpulled,
        .keys = keys,
        .matcher = matcher,
        .named_keys = named_keys,
        .loose_keys = loose_keys,
        .names_suffice = !matcher_indexes_any(matcher, loose_keys) &&
                         !facet_rules_join_on_any(registry->rules, loose_keys),
        .scratch = scratch,
        .is_complete = is_complete,
        .shows_skips = candidates.shows_skips,
        .has_deselecting_list = has_deselecting_list(registry),
    };
    search.source.deriver = deriver;
    for (guint32 test = 0; test < history_test_end(history); test++)
        g_ptr_array_add(candidates.by_test, find_for_test(&search, test));
    return candidates;
}

void candidates_clear(Candidates *candidates)
{
    g_ptr_array_unref(candidates->by_test);
    g_free(candidates->shows_skips);
}
