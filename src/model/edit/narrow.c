#include "model/edit/narrow.h"

#include "base/text.h"
#include "model/edit/narrow_environments.h"
#include "model/edit/shortest_match.h"
#include "model/match/mark_knowledge.h"

/* It bounds the memory for reading ahead, at about 70 MB. */
enum { MOST_SIGHTINGS_READ_AHEAD = 1000 * 1000 };

static void record_free(void *record)
{
    test_record_clear(record);
    g_free(record);
}

Narrower *narrower_new(const Judgement *judgement)
{
    Narrower *narrower = g_new(Narrower, 1);
    narrower->index = judgement->index;
    narrower->records = g_hash_table_new_full(NULL, NULL, NULL, record_free);
    narrower->tests = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < judgement->assessments->len; i++)
        g_ptr_array_add(narrower->tests, g_array_new(FALSE, FALSE, sizeof(guint32)));
    for (guint32 test = 1; test < history_test_end(narrower->index->history); test++) {
        const GPtrArray *candidates = history_index_candidates(narrower->index, test);
        for (guint i = 0; candidates && i < candidates->len; i++)
            g_array_append_val(narrower->tests->pdata[((Entry *)candidates->pdata[i])->index], test);
    }
    return narrower;
}

void narrower_free(Narrower *narrower)
{
    g_ptr_array_unref(narrower->tests);
    g_hash_table_unref(narrower->records);
    g_free(narrower);
}

void narrower_read_ahead(Narrower *narrower, const GPtrArray *entries)
{
    guint32 test_end = history_test_end(narrower->index->history);
    g_autofree bool *is_wanted = g_new0(bool, test_end);
    for (guint i = 0; i < entries->len; i++) {
        const GArray *tests = narrower->tests->pdata[((Entry *)entries->pdata[i])->index];
        for (guint j = 0; j < tests->len; j++)
            is_wanted[g_array_index(tests, guint32, j)] = true;
    }
    guint sightings = 0;
    for (guint32 test = 1; test < test_end && sightings < MOST_SIGHTINGS_READ_AHEAD; test++) {
        if (!is_wanted[test])
            continue;
        TestRecord *record = g_new(TestRecord, 1);
        *record = history_index_record(narrower->index, test);
        sightings += record->results->count;
        g_hash_table_insert(narrower->records, GUINT_TO_POINTER(test), record);
    }
}

typedef struct {
    const HistoryIndex *index;
    GHashTable *records;
    const NarrowRules *rules;
    Edit *edit;
    GPtrArray *kept_cells; /* every cell of the tests that are kept */
    const GArray *inapplicable_cells;
} PointSorter;

static bool is_inapplicable(const PointSorter *sorter, guint32 test, const char *config)
{
    for (guint i = 0; i < sorter->inapplicable_cells->len; i++) {
        const Cell *cell = &g_array_index(sorter->inapplicable_cells, Cell, i);
        if (cell->test == test && cell->environment->config == config)
            return true;
    }
    return false;
}

/* Whatever the run's tags and `when` are: a test that no run met them for is still under the entry. */
static void add_if_selected(const TestRecord *record, const Entry *entry, Subject subject, GPtrArray *points)
{
    subject.hidden_keys = test_record_unsure_keys(record);
    if (entry_selects(entry, &subject) != TRUTH_FALSE)
        points_add(points, record->test, &subject);
}

/* One for each set of properties that the test has had in the config. */
static void add_points(const PointSorter *sorter, const TestRecord *record, const char *config,
                       GPtrArray *points)
{
    const Entry *entry = sorter->edit->entry;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < record->results->count; i++) {
        const Sighting *sighting = &record->results->sightings[i];
        for (guint j = 0; sighting->run->config == config && j < sighting->count; j++) {
            const Row *row = &sighting->rows[j];
            if (!row_is_sample(row) && g_hash_table_add(seen, GUINT_TO_POINTER(row->facets)))
                add_if_selected(record, entry, test_record_subject(record, sighting->run, row), points);
        }
    }
    if (g_hash_table_size(seen))
        return;
    const Environment *any = environments_in(sorter->index->environments, config)->pdata[0];
    add_if_selected(record, entry, test_record_presume(record, any), points);
}

/* `cells` are those of the test. It is freed in a config only if it is in each of that config's environments.
 */
static void sort_test(const PointSorter *sorter, const TestRecord *record, const char *config,
                      const GPtrArray *cells)
{
    const Entry *entry = sorter->edit->entry;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    bool is_freed = true;
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cells->pdata[i];
        if (cell->environment->config == config) {
            g_ptr_array_add(own, (Cell *)cell);
            is_freed &= sorter->rules->is_freed(cell, sorter->rules->data);
        }
    }
    /* It is all one whether the narrowed entry covers it. */
    if (!own->len && is_inapplicable(sorter, record->test, config))
        return;
    if (own->len && is_freed) {
        add_points(sorter, record, config, sorter->edit->narrowing.freed);
    } else if (own->len || (entry_may_apply_in(entry, config) &&
                            history_index_has_test(sorter->index, record, entry, config))) {
        add_points(sorter, record, config, sorter->edit->narrowing.kept);
        g_ptr_array_extend(sorter->kept_cells, own, NULL, NULL);
    }
}

static void add_config(GPtrArray *configs, const char *config)
{
    if (!g_ptr_array_find(configs, config, NULL))
        g_ptr_array_add(configs, (char *)config);
}

static void sort_tests(const PointSorter *sorter, const Assessment *assessment, const GArray *tests)
{
    g_autoptr(GPtrArray) configs =
        g_ptr_array_copy(environments_configs(sorter->index->environments), NULL, NULL);
    for (guint i = 0; i < assessment->cells->len; i++)
        add_config(configs, assessment_cell(assessment, i)->environment->config);
    if (sorter->rules->spares_default)
        add_config(configs, g_intern_static_string(DEFAULT_CONFIG));
    /* Both the tests and the cells are in order. */
    guint next_cell = 0;
    for (guint i = 0; i < tests->len; i++) {
        guint32 test = g_array_index(tests, guint32, i);
        g_auto(TestRecord) fresh = {0};
        const TestRecord *record = g_hash_table_lookup(sorter->records, GUINT_TO_POINTER(test));
        if (!record) {
            fresh = history_index_record(sorter->index, test);
            record = &fresh;
        }
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        while (next_cell < assessment->cells->len && assessment_cell(assessment, next_cell)->test == test)
            g_ptr_array_add(cells, (Cell *)assessment_cell(assessment, next_cell++));
        for (guint j = 0; j < configs->len; j++)
            sort_test(sorter, record, configs->pdata[j], cells);
    }
}

/* The values are sorted. */
static bool matches_any(const Pattern *pattern, const char *key, const GPtrArray *values)
{
    if (pattern_is_plain(pattern))
        return texts_sorted_have(values, pattern->text);
    for (guint i = 0; i < values->len; i++)
        if (pattern_matches(pattern, key, values->pdata[i]) != TRUTH_FALSE)
            return true;
    return false;
}

/* Leaves out the alternatives that only freed tests need, unless that is all of them. */
static void add_trimmed(Selector *match, const Clause *clause, const GPtrArray *freed,
                        const Narrowing *narrowing)
{
    g_autoptr(GPtrArray) going = points_values(freed, clause->key);
    g_autoptr(GPtrArray) staying = points_values(narrowing->kept, clause->key);
    for (guint i = 0; i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        bool may_cover_unseen = narrowing->spares_unseen && !pattern_names_test(pattern, clause->key);
        if (may_cover_unseen || !matches_any(pattern, clause->key, going) ||
            matches_any(pattern, clause->key, staying))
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

static bool is_named_exactly(const Selector *match, const Point *point)
{
    Subject subject = point_subject(point);
    for (guint i = 0; i < match->clauses->len; i++) {
        const Clause *clause = selector_at(match, i);
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            if (pattern_names_test(pattern, clause->key) &&
                pattern_matches(pattern, clause->key, subject_get(&subject, clause->key)) == TRUTH_TRUE)
                return true;
        }
    }
    return false;
}

/* A list's line `test_a` also stands for `test_a[*]`. But a test of just that name has no parameters. */
static bool is_line_of_freed_test(const Edit *edit)
{
    const Narrowing *narrowing = &edit->narrowing;
    if (!edit->entry->source.format || narrowing->kept->len)
        return false;
    for (guint i = 0; i < narrowing->freed->len && !edit->entry->names_one_test; i++)
        if (!is_named_exactly(edit->entry->match, narrowing->freed->pdata[i]))
            return false;
    return true;
}

static void free_whole_tests(const HistoryIndex *index, const NarrowRules *rules, Edit *edit)
{
    const Entry *entry = edit->entry;
    Narrowing *narrowing = &edit->narrowing;
    GHashTable *unsure_keys = index->keys.unsure;
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    g_autoptr(Selector) base = selector_new();
    g_ptr_array_extend(outside, narrowing->freed, NULL, NULL);
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        const Clause *clause = selector_at(entry->match, i);
        if (g_hash_table_contains(unsure_keys, clause->key))
            selector_add_clause(base, clause);
        else
            add_trimmed(base, clause, outside, narrowing);
        drop_unmatched(outside, base, unsure_keys);
    }
    bool may_cover_unseen = narrowing->spares_unseen && !selector_names_tests(base);
    if (!narrowing->kept->len && outside->len && !may_cover_unseen) {
        edit->kind = EDIT_REMOVE;
        return;
    }
    g_autoptr(GPtrArray) keys =
        rules->by_name ? g_ptr_array_new() : shortest_match_keys(narrowing->kept, unsure_keys);
    MatchGoal goal = {
        .inside = narrowing->kept,
        .outside = outside,
        .base = base,
        .keys = keys,
        .may_restrict = !rules->by_name,
        .keeps_configs = rules->keeps_configs,
    };
    narrowing->match = shortest_match_find(&goal, narrowing->excepts);
}

Edit *narrower_plan(const Narrower *narrower, const Assessment *assessment, const NarrowRules *rules,
                    const char *why)
{
    if (!entry_knows_its_tests(assessment->entry))
        return NULL;
    g_autoptr(Edit) edit = edit_new(EDIT_NARROW, assessment->entry, why);
    if (assessment->pull_need) {
        edit_refuse(edit, "%s", assessment->why);
        return g_steal_pointer(&edit);
    }
    g_autoptr(GPtrArray) kept_cells = g_ptr_array_new();
    PointSorter sorter = {.index = narrower->index,
                          .records = narrower->records,
                          .rules = rules,
                          .edit = edit,
                          .kept_cells = kept_cells,
                          .inapplicable_cells = assessment->inapplicable_cells};
    sort_tests(&sorter, assessment, narrower->tests->pdata[assessment->entry->index]);
    edit->narrowing.spares_unseen = rules->by_name && !is_line_of_freed_test(edit);
    if (edit->narrowing.freed->len)
        free_whole_tests(narrower->index, rules, edit);
    narrow_environments(narrower->index, kept_cells, rules, edit);
    bool frees = edit->narrowing.freed->len || edit->narrowing.freed_cells->len;
    return frees || edit->refusal ? g_steal_pointer(&edit) : NULL;
}
