#include "model/judge/absence.h"

#include "base/text.h"
#include "model/match/waiting_entries.h"

/* What an environment's tests have recorded about themselves, as of one census. */
typedef struct {
    const Environment *environment;
    const Run *census;
    GHashTable *keys; /* the facets that some test has now */
    /* By entry index: a skipped or dead test, which recorded no properties and may be the entry's; or 0. */
    guint32 *undescribed;
} Descriptions;

struct AbsenceCheck {
    const HistoryIndex *index;
    GArray *descriptions; /* each takes a pass over the whole history, so they are kept */
};

static void descriptions_clear(void *data)
{
    Descriptions *descriptions = data;
    g_hash_table_unref(descriptions->keys);
    g_free(descriptions->undescribed);
}

AbsenceCheck *absence_check_new(const HistoryIndex *index)
{
    AbsenceCheck *check = g_new(AbsenceCheck, 1);
    check->index = index;
    check->descriptions = g_array_new(FALSE, FALSE, sizeof(Descriptions));
    g_array_set_clear_func(check->descriptions, descriptions_clear);
    return check;
}

void absence_check_free(AbsenceCheck *check)
{
    g_array_unref(check->descriptions);
    g_free(check);
}

/* NULL if the test has no result there. */
static const Sighting *newest_result(const TestRecord *record, const Environment *environment)
{
    guint count;
    const CellVisit *visits = test_record_visits(record, environment, &count);
    while (count-- > 0)
        if (visits[count].sighting->run->kind != RUN_LIST)
            return visits[count].sighting;
    return NULL;
}

static bool could_record_properties(const TestRecord *record, const Sighting *newest)
{
    if (!newest)
        return record->ever_ran;
    Outcome outcome = sighting_result(newest)->outcome;
    return outcome_ran(outcome) && outcome != OUTCOME_ERROR;
}

static void add_keys_of(GHashTable *keys, Subject subject)
{
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        key_set_add(keys, subject.layers[layer]);
}

static bool names_property(const Entry *entry, const FacetKeys *keys)
{
    for (guint i = 0; i < entry->keys->len; i++)
        if (g_hash_table_contains(keys->of_properties, entry->keys->pdata[i]))
            return true;
    return false;
}

/* Skipped or dead tests for which the same facets are unknown. */
typedef struct {
    GHashTable *unknown_keys;
    GArray *records; /* of TestRecord */
} UndescribedTests;

static void undescribed_tests_free(void *data)
{
    UndescribedTests *tests = data;
    g_hash_table_unref(tests->unknown_keys);
    g_array_unref(tests->records);
    g_free(tests);
}

/* Takes the record. `groups` has the UndescribedTests by their unknown keys. */
static void add_undescribed(GTree *groups, TestRecord *record, const Environment *environment)
{
    Subject subject = test_record_presume(record, environment);
    g_autoptr(GHashTable) unknown_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) name = g_string_new(NULL);
    GHashTable *hidden_keys = test_record_unsure_keys(record);
    GHashTable *sets[] = {hidden_keys, record->source->keys->of_properties};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        g_autofree char **keys = (char **)g_hash_table_get_keys_as_array(sets[i], NULL);
        for (char **key = keys; *key; key++) {
            if (sets[i] != hidden_keys && subject_get(&subject, *key))
                continue;
            g_hash_table_add(unknown_keys, *key);
            g_string_append_printf(name, "%zu:%s", strlen(*key), *key);
        }
    }
    UndescribedTests *tests = g_tree_lookup(groups, name->str);
    if (!tests) {
        tests = g_new(UndescribedTests, 1);
        tests->unknown_keys = g_steal_pointer(&unknown_keys);
        tests->records = g_array_new(FALSE, FALSE, sizeof(TestRecord));
        g_array_set_clear_func(tests->records, (GDestroyNotify)test_record_clear);
        g_tree_insert(groups, g_strdup(name->str), tests);
    }
    test_record_drop_results(record);
    g_array_append_val(tests->records, *record);
    *record = (TestRecord){0};
}

static void describe_test(Descriptions *descriptions, TestRecord *record, GTree *undescribed)
{
    const Sighting *newest = newest_result(record, descriptions->environment);
    if (!newest)
        add_keys_of(descriptions->keys, test_record_presume(record, descriptions->environment));
    for (guint i = 0; newest && i < newest->count; i++)
        add_keys_of(descriptions->keys, test_record_subject(record, newest->run, &newest->rows[i]));
    if (!could_record_properties(record, newest))
        add_undescribed(undescribed, record, descriptions->environment);
}

/* Notes for each entry the first of the tests that may be its own. */
static void match_undescribed(Descriptions *descriptions, const UndescribedTests *tests,
                              const GPtrArray *entries)
{
    g_autoptr(WaitingEntries) waiting = waiting_entries_new(entries, tests->unknown_keys);
    for (guint i = 0; i < tests->records->len && waiting_entries_are_left(waiting); i++) {
        const TestRecord *record = &g_array_index(tests->records, TestRecord, i);
        Subject subject = test_record_presume(record, descriptions->environment);
        g_autoptr(GPtrArray) found = waiting_entries_find(waiting, &subject);
        for (guint j = 0; j < found->len; j++) {
            const Entry *entry = found->pdata[j];
            GHashTable *open_keys = record->source->keys->of_properties;
            if (!test_record_is_selected(record, entry, descriptions->environment, open_keys))
                continue;
            waiting_entries_remove(waiting, entry);
            guint32 *first = &descriptions->undescribed[entry->index];
            if (!*first || record->test < *first)
                *first = record->test;
        }
    }
}

static GPtrArray *entries_on_properties(const HistoryIndex *index)
{
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < index->registry->entries->len; i++)
        if (names_property(index->registry->entries->pdata[i], &index->keys))
            g_ptr_array_add(entries, index->registry->entries->pdata[i]);
    return entries;
}

static const Descriptions *find_descriptions(AbsenceCheck *check, const Entry *entry,
                                             const Environment *environment, const Run *census)
{
    for (guint i = 0; i < check->descriptions->len; i++) {
        const Descriptions *known = &g_array_index(check->descriptions, Descriptions, i);
        if (known->environment == environment && known->census == census)
            return known;
    }
    Descriptions descriptions = {
        .environment = environment,
        .census = census,
        .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .undescribed = g_new0(guint32, check->index->registry->entries->len),
    };
    g_autoptr(GTree) undescribed = text_tree_new(undescribed_tests_free);
    for (guint32 test = 1; test < history_test_end(check->index->history); test++) {
        g_auto(TestRecord) record = history_index_record(check->index, test);
        if (history_index_has_cell(check->index, &record, entry, environment))
            describe_test(&descriptions, &record, undescribed);
    }
    g_autoptr(GPtrArray) entries = entries_on_properties(check->index);
    for (GTreeNode *node = g_tree_node_first(undescribed); node; node = g_tree_node_next(node))
        match_undescribed(&descriptions, g_tree_node_value(node), entries);
    g_array_append_val(check->descriptions, descriptions);
    return &g_array_index(check->descriptions, Descriptions, check->descriptions->len - 1);
}

/* "config cuda", or "environment cuda os=linux" */
static char *name_place(const Environment *environment)
{
    return g_strconcat(facets_is_empty(environment->tags) ? "config " : "environment ", environment->name,
                       NULL);
}

static char *find_unknown_property(const AbsenceCheck *check, const Entry *entry,
                                   const Descriptions *descriptions)
{
    const FacetKeys *keys = &check->index->keys;
    guint32 undescribed = descriptions->undescribed[entry->index];
    if (undescribed)
        return g_strdup_printf(
            "it matches no known test, but %s did not run to its end, so its properties are unknown",
            history_test(check->index->history, undescribed)->id);
    for (guint i = 0; i < entry->keys->len; i++) {
        const char *key = entry->keys->pdata[i];
        bool is_property =
            g_hash_table_contains(keys->of_properties, key) && !g_hash_table_contains(keys->unsure, key);
        if (is_property && !g_hash_table_contains(descriptions->keys, key)) {
            g_autofree char *place = name_place(descriptions->environment);
            return g_strdup_printf("no test of %s has the facet '%s' now", place, key);
        }
    }
    return NULL;
}

/* NULL if the environment has a census that counts for the entry. */
static char *why_no_census(const HistoryIndex *index, const Entry *entry, const Environment *environment)
{
    const Run *census = census_for(index->censuses, entry, environment);
    guint max_age_days = index->registry->policy.max_age_days;
    if (census && environment->newest_at - run_likely_time(census) <= max_age_days * G_TIME_SPAN_DAY)
        return NULL;
    g_autofree char *place = name_place(environment);
    const Run *cut_short = census_cut_short(index->censuses, environment);
    if (cut_short) {
        g_autofree char *label = run_label(cut_short);
        return g_strdup_printf("%s of %s looks cut short; ingest a test list with --complete", label, place);
    }
    if (census)
        return g_strdup_printf("the newest complete run of %s is more than %u days behind", place,
                               max_age_days);
    if (!census_newest(index->censuses, NULL, environment))
        return g_strdup_printf("%s has no complete run", place);
    if (census_newest(index->censuses, entry, environment))
        return g_strdup_printf("%s has no complete run since the entry was added", place);
    if (entry_is_shown(entry, SHOWN_ABSENT))
        return g_strdup_printf(
            "its list keeps its tests out of the complete runs of %s; `sweep --complete` lists "
            "them, or ingest a list with --complete that was made without it",
            place);
    return g_strdup_printf("the complete runs of %s may leave skipped tests out; ingest a test list or a "
                           "lifted run with --complete",
                           place);
}

Absence absence_check_entry(AbsenceCheck *check, const Entry *entry, const Environment *environment)
{
    const HistoryIndex *index = check->index;
    g_autofree char *why = why_no_census(index, entry, environment);
    if (why)
        return (Absence){.why_not_dead = g_strconcat("it matches no known test, but ", why, NULL),
                         .needs_census = true};
    const Run *census = census_newest(index->censuses, entry, environment);
    Absence absence = {.on_dirty_tree = census->code.dirty};
    if (!names_property(entry, &index->keys))
        return absence;
    const Descriptions *descriptions = find_descriptions(check, entry, environment, census);
    absence.why_not_dead = find_unknown_property(check, entry, descriptions);
    absence.lacks_property = absence.why_not_dead && !descriptions->undescribed[entry->index];
    return absence;
}
