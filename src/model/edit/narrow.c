#include "model/edit/narrow.h"

#include "model/edit/shortest_match.h"

Narrower *narrower_new(const Registry *registry, const History *history)
{
    Narrower *narrower = g_new(Narrower, 1);
    *narrower = (Narrower){survey_new(registry, history),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (guint i = 0; i < registry->entries->len; i++)
        g_ptr_array_add(narrower->tests, g_array_new(FALSE, FALSE, sizeof(guint32)));
    for (guint32 test = 1; test < history->tests->len; test++) {
        const GPtrArray *candidates = narrower->survey->candidates->pdata[test];
        for (guint i = 0; candidates && i < candidates->len; i++)
            g_array_append_val(narrower->tests->pdata[((Entry *)candidates->pdata[i])->index], test);
    }
    return narrower;
}

void narrower_free(Narrower *narrower)
{
    survey_free(narrower->survey);
    g_ptr_array_unref(narrower->tests);
    g_free(narrower);
}

/* Whatever the run's tags and `when` are: a test that no run met them for is still under the entry. */
static void add_if_selected(const Survey *survey, const TestRecord *record, const Entry *entry,
                            Subject *subject, GPtrArray *points)
{
    subject->hidden_keys = record->sample_keys ? survey->unsure_keys : survey->run_keys;
    if (entry_selects(entry, subject) != TRUTH_FALSE)
        points_add(points, record->test, subject);
}

/* One for each set of properties that the test has had in the config. */
static void add_points(const Survey *survey, const TestRecord *record, const Entry *entry, const char *config,
                       GPtrArray *points)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Subject subject;
    for (const Sighting *sighting = record->sightings; sighting < record->sightings + record->count;
         sighting++) {
        const Run *run = sighting_run(record->history, sighting);
        guint count;
        const Row *rows = sighting_rows(record->history, sighting, &count);
        for (const Row *row = rows; run->config == config && row < rows + count; row++) {
            if (row->marks & MARK_SAMPLE || !g_hash_table_add(seen, GUINT_TO_POINTER(row->facets)))
                continue;
            subject = test_record_subject(record, run, row);
            add_if_selected(survey, record, entry, &subject, points);
        }
    }
    if (!g_hash_table_size(seen) && survey_presume(survey, record, config, 0, &subject))
        add_if_selected(survey, record, entry, &subject, points);
}

static void add_config(GPtrArray *configs, const char *config)
{
    if (!g_ptr_array_find(configs, config, NULL))
        g_ptr_array_add(configs, (char *)config);
}

static void collect_points(const Narrower *narrower, const Assessment *assessment, const NarrowRules *rules,
                           Edit *edit)
{
    const Survey *survey = narrower->survey;
    const GArray *tests = narrower->tests->pdata[edit->entry->index];
    g_autoptr(GPtrArray) configs = g_ptr_array_copy(survey->configs, NULL, NULL);
    for (guint i = 0; i < assessment->cells->len; i++)
        add_config(configs, assessment_cell(assessment, i)->config);
    if (rules->spares_default)
        add_config(configs, g_intern_static_string(DEFAULT_CONFIG));
    /* Both the tests and the cells are in order. */
    for (guint t = 0, first = 0, end = 0; t < tests->len; t++, first = end) {
        g_auto(TestRecord) record = survey_record(survey, g_array_index(tests, guint32, t));
        while (end < assessment->cells->len && assessment_cell(assessment, end)->test == record.test)
            end++;
        for (guint c = 0; c < configs->len; c++) {
            const Cell *cell = NULL;
            for (guint i = first; i < end; i++)
                cell = assessment_cell(assessment, i)->config == configs->pdata[c]
                           ? assessment_cell(assessment, i)
                           : cell;
            if (cell && rules->is_freed(assessment, cell, rules->data))
                add_points(survey, &record, edit->entry, cell->config, edit->narrowing.freed);
            else if (cell || (entry_may_apply_in(edit->entry, configs->pdata[c]) &&
                              survey_has_cell(survey, &record, edit->entry, configs->pdata[c])))
                add_points(survey, &record, edit->entry, configs->pdata[c], edit->narrowing.kept);
        }
    }
}

static bool matches_any(const Pattern *pattern, const char *key, const GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++)
        if (pattern_matches(pattern, key, values->pdata[i]) != TRUTH_FALSE)
            return true;
    return false;
}

/* Leaves out the alternatives that only freed tests need, unless that is all of them. */
static void add_trimmed(Selector *match, const Clause *clause, const GPtrArray *freed, const GPtrArray *kept)
{
    g_autoptr(GPtrArray) going = points_values(freed, clause->key),
                         staying = points_values(kept, clause->key);
    for (guint i = 0; i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        if (!matches_any(pattern, clause->key, going) || matches_any(pattern, clause->key, staying))
            selector_add_pattern(match, clause->key, pattern);
    }
    if (!selector_clause(match, clause->key))
        selector_add_clause(match, clause);
}

static void drop_unmatched(GPtrArray *points, const Selector *match, GHashTable *hidden_keys)
{
    for (guint i = points->len; i-- > 0;) {
        Subject subject = point_subject(points->pdata[i]);
        subject.hidden_keys = hidden_keys;
        if (selector_matches(match, &subject) == TRUTH_FALSE)
            g_ptr_array_remove_index_fast(points, i);
    }
}

Edit *narrower_plan(const Narrower *narrower, const Assessment *assessment, const NarrowRules *rules,
                    const char *why)
{
    const Entry *entry = assessment->entry;
    GHashTable *unsure_keys = narrower->survey->unsure_keys;
    g_autoptr(Edit) edit = edit_new(EDIT_NARROW, entry, why);
    edit->narrowing.spares_unseen = rules->by_name;
    collect_points(narrower, assessment, rules, edit);
    if (!edit->narrowing.freed->len)
        return NULL;
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    g_autoptr(Selector) base = selector_new();
    g_ptr_array_extend(outside, edit->narrowing.freed, NULL, NULL);
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        const Clause *clause = selector_at(entry->match, i);
        if (g_hash_table_contains(unsure_keys, clause->key))
            selector_add_clause(base, clause);
        else
            add_trimmed(base, clause, outside, edit->narrowing.kept);
        drop_unmatched(outside, base, unsure_keys);
    }
    if (!edit->narrowing.kept->len && outside->len) {
        edit->kind = EDIT_REMOVE;
        return g_steal_pointer(&edit);
    }
    g_autoptr(GPtrArray) keys =
        rules->by_name ? g_ptr_array_new() : shortest_match_keys(edit->narrowing.kept, unsure_keys);
    edit->narrowing.match = shortest_match_find(
        &(MatchGoal){edit->narrowing.kept, outside, base, keys, !rules->by_name, rules->keeps_configs},
        edit->narrowing.excepts);
    return g_steal_pointer(&edit);
}
