#include "tui/facet_index.h"

#include "base/text.h"
#include "model/judge/holdup.h"

struct FacetIndex {
    CellLookup *lookup;
    const GArray *items;
    ItemCells item_cells;
    const void *state;

    GHashTable *numbers;   /* by key: by value: the number of that pair, from 1 */
    GArray *last_items;    /* by number: the last item that had it, from 1 */
    GArray *pairs;         /* the numbers of each item in turn */
    GArray *ends;          /* by item: where its numbers end */
    guint next_cell;       /* of the item after those */
    GArray *places;        /* of CellPlace: that item's cells, if `item_cells` gives them */
    GPtrArray *test_texts; /* by test */
};

FacetIndex *facet_index_new(CellLookup *lookup, const GArray *items, ItemCells item_cells, const void *state)
{
    FacetIndex *index = g_new(FacetIndex, 1);
    *index = (FacetIndex){
        .lookup = lookup,
        .items = items,
        .item_cells = item_cells,
        .state = state,
        .numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        .last_items = g_array_new(FALSE, TRUE, sizeof(guint)),
        .pairs = g_array_new(FALSE, FALSE, sizeof(guint)),
        .ends = g_array_new(FALSE, FALSE, sizeof(guint)),
        .places = g_array_new(FALSE, FALSE, sizeof(CellPlace)),
        .test_texts = g_ptr_array_new_with_free_func(g_free),
    };
    /* No pair has the number 0, which a hash table gives for a missing key. */
    g_array_set_size(index->last_items, 1);
    return index;
}

void facet_index_free(FacetIndex *index)
{
    g_hash_table_unref(index->numbers);
    g_array_unref(index->last_items);
    g_array_unref(index->pairs);
    g_array_unref(index->ends);
    g_array_unref(index->places);
    g_ptr_array_unref(index->test_texts);
    g_free(index);
}

static guint number_pair(FacetIndex *index, const char *key, const char *value)
{
    GHashTable *values = g_hash_table_lookup(index->numbers, key);
    if (!values) {
        values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(index->numbers, g_strdup(key), values);
    }
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(values, value));
    if (!number) {
        number = index->last_items->len;
        g_array_set_size(index->last_items, number + 1);
        g_hash_table_insert(values, g_strdup(value), GUINT_TO_POINTER(number));
    }
    return number;
}

/* An item gets each pair once, however many of its cells have it. */
static void add_pair(FacetIndex *index, const char *key, const char *value)
{
    guint number = number_pair(index, key, value);
    guint this_item = index->ends->len + 1;
    guint *last_item = &g_array_index(index->last_items, guint, number);
    if (*last_item != this_item)
        g_array_append_val(index->pairs, number);
    *last_item = this_item;
}

static void add_subject(FacetIndex *index, Subject subject)
{
    add_pair(index, "config", subject.config);
    add_pair(index, "suite", subject.test->suite);
    add_pair(index, "name", subject.test->name);
    /* A key takes its values from the first layer that has it. */
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        FACETS_EACH (facet, subject.layers[layer])
            if (subject_first(&subject, facet.key, &(ValueCursor){0}) ==
                facets_get(subject.layers[layer], facet.key))
                add_pair(index, facet.key, facet.value);
}

static void add_test_text(FacetIndex *index, guint32 test, const Subject *subject)
{
    if (test >= index->test_texts->len)
        g_ptr_array_set_size(index->test_texts, (gint)test + 1);
    if (index->test_texts->pdata[test])
        return;
    GString *text = g_string_new(subject->test->id);
    ValueCursor cursor;
    VALUES_EACH (op, subject, "op", &cursor)
        g_string_append_printf(text, "\n%s", op);
    VALUES_EACH (dtype, subject, "dtype", &cursor)
        g_string_append_printf(text, "\n%s", dtype);
    index->test_texts->pdata[test] = g_string_free(text, FALSE);
}

const char *facet_index_test_text(const FacetIndex *index, guint32 test)
{
    return test < index->test_texts->len ? text_or(index->test_texts->pdata[test], "") : "";
}

static void add_test(FacetIndex *index, guint32 test, Subject subject)
{
    add_subject(index, subject);
    add_test_text(index, test, &subject);
}

static void add_place(FacetIndex *index, const CellPlace *place)
{
    add_test(index, place->test, cell_lookup_subject(index->lookup, place));
}

static void note_place(void *places, guint32 test, const char *config)
{
    g_array_append_vals(places, &(CellPlace){.test = test, .config = config}, 1);
}

static void add_named_values(FacetIndex *index, const Selector *match)
{
    for (guint i = 0; i < match->clauses->len; i++) {
        const Clause *clause = selector_at(match, i);
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            add_pair(index, clause->key, pattern->text);
        }
    }
}

static void add_holder(FacetIndex *index, const Environment *environment)
{
    add_pair(index, "held", environment->config);
    FACETS_EACH (tag, environment->tags)
        add_pair(index, "held", tag.value);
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
    if (assessment->doubt)
        add_pair(index, "doubt", doubt_names[assessment->doubt->kind]);
    g_autoptr(GArray) holdups = holdups_of(assessment);
    for (guint i = 0; i < holdups->len; i++)
        add_holder(index, g_array_index(holdups, Holdup, i).environment);
    /* An entry without tests still has the values that it names. */
    if (!assessment->cells->len)
        add_named_values(index, entry->match);
}

bool facet_index_is_finished(const FacetIndex *index)
{
    return index->ends->len == index->items->len;
}

/* False if the item has no more. */
static bool add_next_cell(FacetIndex *index, const Item *item)
{
    guint next = index->next_cell++;
    if (item->assessment) {
        if (next == item->assessment->cells->len)
            return false;
        const Cell *cell = assessment_cell(item->assessment, next);
        add_test(index, cell->test, cell_lookup_judged_subject(index->lookup, cell));
        return true;
    }
    if (next == 0) {
        g_array_set_size(index->places, 0);
        if (index->item_cells)
            index->item_cells(index->state, item, note_place, index->places);
    }
    if (next == index->places->len)
        return false;
    add_place(index, &g_array_index(index->places, CellPlace, next));
    return true;
}

bool facet_index_step(FacetIndex *index)
{
    if (facet_index_is_finished(index))
        return false;
    const Item *item = &g_array_index(index->items, Item, index->ends->len);
    if (item->test)
        add_place(index,
                  &(CellPlace){.test = item->test, .config = item->config, .environment = item->environment});
    else if (add_next_cell(index, item))
        return true;
    else if (item->assessment)
        add_entry(index, item->assessment);
    g_array_append_val(index->ends, index->pairs->len);
    index->next_cell = 0;
    return true;
}

static bool accept_values(GHashTable *values, const char *key, PatternKind kind, const char *text,
                          bool *accepted)
{
    g_autoptr(Selector) selector = selector_new();
    bool found = false;
    if (!selector_add(selector, key, kind, text, NULL))
        return false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, values);
    void *value;
    void *number;
    while (g_hash_table_iter_next(&iterator, &value, &number)) {
        if (clause_accepts(selector_at(selector, 0), value) == TRUTH_TRUE) {
            accepted[GPOINTER_TO_UINT(number)] = true;
            found = true;
        }
    }
    return found;
}

bool *facet_index_match(const FacetIndex *index, const char *key, const char *text)
{
    GHashTable *values = g_hash_table_lookup(index->numbers, key);
    if (!values)
        return NULL;
    bool *accepted = g_new0(bool, index->last_items->len);
    /* If nothing matches, the value may be in another case, or only half typed. */
    g_autofree char *start = g_strconcat(text, "*", NULL);
    if (!accept_values(values, key, pattern_kind_of(text), text, accepted) &&
        !accept_values(values, key, PATTERN_CASELESS, text, accepted))
        accept_values(values, key, PATTERN_GLOB, start, accepted);
    return accepted;
}

bool facet_index_has(const FacetIndex *index, guint item, const bool *accepted)
{
    if (item >= index->ends->len)
        return false;
    guint start = item ? g_array_index(index->ends, guint, item - 1) : 0;
    guint end = g_array_index(index->ends, guint, item);
    for (guint i = start; i < end; i++)
        if (accepted[g_array_index(index->pairs, guint, i)])
            return true;
    return false;
}
