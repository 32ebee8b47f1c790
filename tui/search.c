#include "tui/search.h"

#include "base/text.h"
#include "tui/app.h"

struct FacetIndex {
    GHashTable *numbers; /* by key: by value: the number of that pair, from 1 */
    GArray *last_items;  /* by number: the last item that had it, from 1 */
    GArray *pairs;       /* the numbers of each item in turn */
    GArray *ends;        /* by item: where its numbers end */
    guint next_cell;     /* of the item after those */
};

typedef struct {
    bool negated;
    char *text;
    bool any_case;
    bool *accepted; /* by number, for a facet */
} Term;

struct Search {
    View *view;
    GArray *terms;
};

FacetIndex *facet_index_new(void)
{
    return g_memdup2(&(FacetIndex){g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                         (GDestroyNotify)g_hash_table_unref),
                                   g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint)), 1),
                                   g_array_new(FALSE, FALSE, sizeof(guint)),
                                   g_array_new(FALSE, FALSE, sizeof(guint))},
                     sizeof(FacetIndex));
}

void facet_index_free(FacetIndex *index)
{
    g_hash_table_unref(index->numbers);
    g_array_unref(index->last_items);
    g_array_unref(index->pairs);
    g_array_unref(index->ends);
    g_free(index);
}

static void add_pair(FacetIndex *index, const char *key, const char *value)
{
    GHashTable *values = g_hash_table_lookup(index->numbers, key);
    if (!values)
        g_hash_table_insert(index->numbers, g_strdup(key),
                            values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(values, value));
    if (!number)
        g_hash_table_insert(
            values, g_strdup(value),
            GUINT_TO_POINTER(number =
                                 g_array_set_size(index->last_items, index->last_items->len + 1)->len - 1));
    if (g_array_index(index->last_items, guint, number) != index->ends->len + 1)
        g_array_append_val(index->pairs, number);
    g_array_index(index->last_items, guint, number) = index->ends->len + 1;
}

typedef struct {
    CellLookup *lookup;
    FacetIndex *index;
} Indexer;

static void add_cell(void *data, guint32 test, const char *config)
{
    const Indexer *indexer = data;
    Subject subject = cell_lookup_subject(indexer->lookup, test, config);
    add_pair(indexer->index, "config", config);
    add_pair(indexer->index, "suite", subject.test->suite);
    add_pair(indexer->index, "name", subject.test->name);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        FACETS_EACH (facet, subject.layers[layer])
            if (subject_first(&subject, facet.key, &(ValueCursor){0}) ==
                facets_get(subject.layers[layer], facet.key))
                add_pair(indexer->index, facet.key, facet.value);
}

static void add_entry(FacetIndex *index, const Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    add_pair(index, "verdict", verdict_names[assessment->verdict]);
    if (verdict_is_stale(assessment->verdict))
        add_pair(index, "verdict", "stale");
    add_pair(index, "expect", expect_names[entry->expect]);
    if (entry->notes.owner)
        add_pair(index, "owner", entry->notes.owner);
    /* An entry without tests still has the values that it names. */
    for (guint i = 0; !assessment->cells->len && i < entry->match->clauses->len; i++)
        for (guint j = 0; j < selector_at(entry->match, i)->patterns->len; j++)
            add_pair(index, selector_at(entry->match, i)->key,
                     ((Pattern *)selector_at(entry->match, i)->patterns->pdata[j])->text);
}

bool facet_index_advance(App *app, View *view, gint64 deadline)
{
    FacetIndex *index = view->facets;
    Indexer indexer = {app->lookup, index};
    while (index->ends->len < view->items->len && g_get_monotonic_time() < deadline) {
        const Item *item = view_item(view, index->ends->len);
        if (!item->test && item->assessment && index->next_cell < item->assessment->cells->len) {
            const Cell *cell = assessment_cell(item->assessment, index->next_cell++);
            add_cell(&indexer, cell->test, cell->config);
            continue;
        }
        if (item->test)
            add_cell(&indexer, item->test, item->config);
        else if (item->assessment)
            add_entry(index, item->assessment);
        else if (view->ops->visit_cells)
            view->ops->visit_cells(view, item, add_cell, &indexer);
        g_array_append_val(index->ends, index->pairs->len);
        index->next_cell = 0;
    }
    return index->ends->len == view->items->len;
}

static bool accept_values(GHashTable *values, const char *key, PatternKind kind, const char *text,
                          bool *accepted)
{
    g_autoptr(Selector) selector = selector_new();
    bool found = false;
    if (!values || !selector_add(selector, key, kind, text, NULL))
        return false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, values);
    for (void *value, *number; g_hash_table_iter_next(&iterator, &value, &number);)
        found |= accepted[GPOINTER_TO_UINT(number)] =
            clause_accepts(selector_at(selector, 0), value) == TRUTH_TRUE;
    return found;
}

/* A value that nothing has is still being typed, or is in another case. */
static bool *match_facet(const FacetIndex *index, const char *key, const char *text)
{
    bool *accepted = g_new0(bool, index->last_items->len);
    GHashTable *values = g_hash_table_lookup(index->numbers, key);
    g_autofree char *start = g_strconcat(text, "*", NULL);
    if (!accept_values(values, key, pattern_kind_of(text), text, accepted) &&
        !accept_values(values, key, PATTERN_CASELESS, text, accepted))
        accept_values(values, key, PATTERN_GLOB, start, accepted);
    return accepted;
}

static void term_clear(void *term)
{
    g_free(((Term *)term)->text);
    g_free(((Term *)term)->accepted);
}

Search *search_new(App *app, View *view)
{
    Search *search = g_memdup2(&(Search){view, g_array_new(FALSE, FALSE, sizeof(Term))}, sizeof(Search));
    g_array_set_clear_func(search->terms, term_clear);
    g_auto(GStrv) words = g_strsplit(text_or(view->filter, ""), " ", -1);
    for (char **word = words; *word; word++) {
        Term term = {**word == '!', g_strdup(*word + (**word == '!'))};
        g_autofree char *lower = g_utf8_strdown(term.text, -1),
                        *key = g_strndup(term.text, strcspn(term.text, "="));
        term.any_case = g_str_equal(lower, term.text);
        term.negated &= *term.text != '\0';
        if (term.text[strlen(key)] && facet_index_advance(app, view, G_MAXINT64) &&
            g_hash_table_contains(view->facets->numbers, key))
            term.accepted = match_facet(view->facets, key, term.text + strlen(key) + 1);
        g_array_append_val(search->terms, term);
    }
    return search;
}

void search_free(Search *search)
{
    g_array_unref(search->terms);
    g_free(search);
}

static bool has_facet(const FacetIndex *index, guint item, const bool *accepted)
{
    for (guint i = item ? g_array_index(index->ends, guint, item - 1) : 0;
         i < g_array_index(index->ends, guint, item); i++)
        if (accepted[g_array_index(index->pairs, guint, i)])
            return true;
    return false;
}

static bool has_text(Item *item, const Term *term)
{
    if (term->any_case && !item->folded_text)
        item->folded_text =
            g_str_is_ascii(item->text) ? g_ascii_strdown(item->text, -1) : g_utf8_strdown(item->text, -1);
    return strstr(term->any_case ? item->folded_text : item->text, term->text);
}

bool search_accepts(const Search *search, guint item)
{
    for (guint i = 0; i < search->terms->len; i++) {
        const Term *term = &g_array_index(search->terms, Term, i);
        if (term->negated == (term->accepted ? has_facet(search->view->facets, item, term->accepted)
                                             : has_text(view_item(search->view, item), term)))
            return false;
    }
    return true;
}
