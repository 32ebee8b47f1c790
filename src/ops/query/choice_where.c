#include "ops/query/choice_where.h"

typedef struct {
    const Judgement *judgement;
    const Filter *filter;
    Deriver *deriver; /* the judgement's own leaves out the facets that no entry names */
    bool *is_sought;  /* by entry index; cleared once the entry fits */
    guint *next_cell; /* by entry index */
} WhereSearch;

static bool is_literal(const Pattern *pattern)
{
    return pattern->kind == PATTERN_EXACT || pattern->kind == PATTERN_CASELESS;
}

static Facets *named_values(const Selector *match)
{
    Facets *values = facets_new();
    for (guint i = 0; i < match->clauses->len; i++) {
        const Clause *clause = selector_at(match, i);
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            if (is_literal(pattern))
                facets_add(values, clause->key, pattern->text);
        }
    }
    return values;
}

static bool accepts_derived(const WhereSearch *search, Subject subject)
{
    subject.layers[LAYER_RULES] = NULL;
    subject.layers[LAYER_CATALOGS] = NULL;
    deriver_fill(search->deriver, &subject);
    return filter_accepts(search->filter, &subject);
}

/* A test that the match names has the facets of its name, even if no run knows it. */
static bool accepts_named_test(const WhereSearch *search, const Facets *values, Facet naming)
{
    g_auto(TestName) parsed = test_name_parse(naming.value);
    Test test = {.id = naming.value, .suite = parsed.suite, .name = parsed.name};
    return accepts_derived(search, (Subject){.test = &test, .layers = {[LAYER_PROPERTIES] = values}});
}

static bool accepts_own_match(const WhereSearch *search, const Entry *entry)
{
    g_autoptr(Facets) values = named_values(entry->match);
    FACETS_EACH (facet, values) {
        bool names_test = g_str_equal(facet.key, "name") || g_str_equal(facet.key, "test");
        if (names_test && accepts_named_test(search, values, facet))
            return true;
    }
    /* With no text of its own, the test leaves its name and suite to the values. */
    Test nameless = {0};
    return filter_accepts(search->filter,
                          &(Subject){.test = &nameless, .layers = {[LAYER_PROPERTIES] = values}});
}

static bool accepts_cell(const WhereSearch *search, const TestRecord *record, const Cell *cell)
{
    Subject subject = test_record_presume(record, cell->environment);
    subject.layers[LAYER_PROPERTIES] = history_facets(search->judgement->index->history, cell->newest_facets);
    if (accepts_derived(search, subject))
        return true;
    if (!cell->newest_run)
        return false;
    /* A run also has the labels that its environment leaves out. */
    subject.layers[LAYER_TAGS] = cell->newest_run->tags;
    return accepts_derived(search, subject);
}

/* Cells are in the order of their tests, and so are the calls. */
static void try_cells_of_test(const WhereSearch *search, const TestRecord *record, guint entry_index)
{
    const Assessment *assessment = judgement_at(search->judgement, entry_index);
    guint *next = &search->next_cell[entry_index];
    for (; *next < assessment->cells->len && search->is_sought[entry_index]; (*next)++) {
        const Cell *cell = assessment_cell(assessment, *next);
        if (cell->test != record->test)
            return;
        if (accepts_cell(search, record, cell))
            search->is_sought[entry_index] = false;
    }
}

static bool is_any_sought(const WhereSearch *search, const GPtrArray *entries)
{
    for (guint i = 0; entries && i < entries->len; i++)
        if (search->is_sought[((Entry *)entries->pdata[i])->index])
            return true;
    return false;
}

static void try_known_tests(const WhereSearch *search, const HistoryIndex *index)
{
    for (guint32 test = 1; test < index->candidates.by_test->len; test++) {
        const GPtrArray *candidates = history_index_candidates(index, test);
        if (!is_any_sought(search, candidates))
            continue;
        g_auto(TestRecord) record = history_index_record(index, test);
        for (guint i = 0; i < candidates->len; i++)
            try_cells_of_test(search, &record, ((Entry *)candidates->pdata[i])->index);
    }
}

GPtrArray *choice_keep_where(const Registry *registry, const Judgement *judgement, const GPtrArray *entries,
                             const Filter *filter)
{
    g_autoptr(Deriver) deriver = deriver_new(registry->rules);
    g_autofree bool *is_sought = g_new0(bool, judgement->assessments->len + 1);
    g_autofree guint *next_cell = g_new0(guint, judgement->assessments->len + 1);
    WhereSearch search = {
        .judgement = judgement,
        .filter = filter,
        .deriver = deriver,
        .is_sought = is_sought,
        .next_cell = next_cell,
    };
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        is_sought[entry->index] = !accepts_own_match(&search, entry);
    }
    if (judgement->index)
        try_known_tests(&search, judgement->index);
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        if (!is_sought[((Entry *)entries->pdata[i])->index])
            g_ptr_array_add(kept, entries->pdata[i]);
    return kept;
}
