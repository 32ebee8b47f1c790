#include "model/judge/absence.h"

/* What an environment's tests have recorded about themselves, as of one census. */
typedef struct {
    const Environment *environment;
    const Run *census;
    GHashTable *keys;    /* the facets that some test has now */
    GArray *undescribed; /* of TestRecord: skipped or dead tests, which recorded no properties */
} Descriptions;

struct AbsenceCheck {
    const HistoryIndex *index;
    GArray *descriptions; /* each takes a pass over the whole history, so they are kept */
};

static void descriptions_clear(void *data)
{
    Descriptions *descriptions = data;
    g_hash_table_unref(descriptions->keys);
    g_array_unref(descriptions->undescribed);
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

static void describe_test(Descriptions *descriptions, TestRecord *record)
{
    const Sighting *newest = newest_result(record, descriptions->environment);
    if (!newest)
        add_keys_of(descriptions->keys, test_record_presume(record, descriptions->environment));
    for (guint i = 0; newest && i < newest->count; i++)
        add_keys_of(descriptions->keys, test_record_subject(record, newest->run, &newest->rows[i]));
    if (could_record_properties(record, newest))
        return;
    test_record_drop_results(record);
    g_array_append_val(descriptions->undescribed, *record);
    *record = (TestRecord){0};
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
        .undescribed = g_array_new(FALSE, FALSE, sizeof(TestRecord)),
    };
    g_array_set_clear_func(descriptions.undescribed, (GDestroyNotify)test_record_clear);
    for (guint32 test = 1; test < history_test_end(check->index->history); test++) {
        g_auto(TestRecord) record = history_index_record(check->index, test);
        if (history_index_has_cell(check->index, &record, entry, environment))
            describe_test(&descriptions, &record);
    }
    g_array_append_val(check->descriptions, descriptions);
    return &g_array_index(check->descriptions, Descriptions, check->descriptions->len - 1);
}

static bool names_property(const Entry *entry, const FacetKeys *keys)
{
    for (guint i = 0; i < entry->keys->len; i++)
        if (g_hash_table_contains(keys->of_properties, entry->keys->pdata[i]))
            return true;
    return false;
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
    for (guint i = 0; i < descriptions->undescribed->len; i++) {
        const TestRecord *record = &g_array_index(descriptions->undescribed, TestRecord, i);
        if (test_record_is_selected(record, entry, descriptions->environment, keys->of_properties))
            return g_strdup_printf(
                "it matches no known test, but %s did not run to its end, so its properties are unknown",
                history_test(check->index->history, record->test)->id);
    }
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
    if (names_property(entry, &index->keys))
        absence.why_not_dead =
            find_unknown_property(check, entry, find_descriptions(check, entry, environment, census));
    return absence;
}
