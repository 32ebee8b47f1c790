#include "model/match/shelf.h"

#include "base/text.h"
#include "model/match/clues.h"
#include "model/match/normal_form.h"
#include "model/match/prefix_tree.h"
#include "model/match/test_forms.h"

enum { EXACT_BONUS = 100, MOST_PARTNERS = 16 };

/* The clues of one facet. */
typedef struct {
    const char *key;
    PrefixTree *starts;
    PrefixTree *insides; /* NULL for none */
} Index;

struct Shelf {
    const ShelfKind *kind;
    GHashTable *clues;
    GArray *indexes;
    GPtrArray *unindexed;
};

/* The ways to meet two clauses of an entry, as from clues_of_clause(). Either may be NULL. */
typedef struct {
    GPtrArray *best, *second;
} Filing;

/* Its values are few, and are often recorded with each result, which makes them slow to look up. */
static bool is_broad(const char *key)
{
    return g_strv_contains((const char *const[]){"dtype", "opset", "device", NULL}, key);
}

static bool may_index(const char *key, GHashTable *unsure_keys)
{
    return !g_str_equal(key, "config") && !facet_key_is_sample(key) &&
           !(unsure_keys && g_hash_table_contains(unsure_keys, key));
}

/* How few tests a clause is likely to let through; more than 0. */
static size_t selectivity(const char *key, const GPtrArray *ways)
{
    if (is_broad(key))
        return 1;
    if (g_str_equal(key, "suite"))
        return 2;
    size_t least = G_MAXSIZE;
    for (guint i = 0; i < ways->len; i++) {
        const GPtrArray *way = ways->pdata[i];
        size_t length = 2;
        for (guint j = 0; j < way->len; j++) {
            const Clue *clue = way->pdata[j];
            length += strlen(clue->text) + (clue->place == CLUE_WHOLE ? EXACT_BONUS : 0);
        }
        least = MIN(least, length);
    }
    return least;
}

static Filing choose_clauses(const Shelf *shelf, const Selector *match, GHashTable *unsure_keys)
{
    Filing filing = {0};
    size_t best_score = 0;
    size_t second_score = 0;
    for (guint i = 0; i < match->clauses->len; i++) {
        const Clause *clause = selector_at(match, i);
        g_autoptr(GPtrArray) ways = NULL;
        if (may_index(clause->key, unsure_keys))
            ways = clues_of_clause(shelf->clues, clause);
        size_t score = ways ? selectivity(clause->key, ways) : 0;
        if (score <= second_score)
            continue;
        g_clear_pointer(&filing.second, g_ptr_array_unref);
        if (score > best_score) {
            filing = (Filing){.best = g_steal_pointer(&ways), .second = filing.best};
            second_score = best_score;
            best_score = score;
        } else {
            filing.second = g_steal_pointer(&ways);
            second_score = score;
        }
    }
    return filing;
}

static Index *index_of(Shelf *shelf, const char *key)
{
    for (guint i = 0; i < shelf->indexes->len; i++)
        if (g_array_index(shelf->indexes, Index, i).key == key)
            return &g_array_index(shelf->indexes, Index, i);
    Index index = {.key = key, .starts = prefix_tree_new()};
    g_array_append_val(shelf->indexes, index);
    return &g_array_index(shelf->indexes, Index, shelf->indexes->len - 1);
}

static void seek(Shelf *shelf, Clue *clue)
{
    if (clue->is_sought)
        return;
    clue->is_sought = true;
    Index *index = index_of(shelf, clue->key);
    if (clue->place == CLUE_INSIDE && !index->insides)
        index->insides = prefix_tree_new();
    PrefixTree *tree = clue->place == CLUE_INSIDE ? index->insides : index->starts;
    prefix_tree_add(tree, clue->text, clue->place == CLUE_WHOLE, clue);
}

static void file_under_clue(Shelf *shelf, void *entry, Clue *clue)
{
    seek(shelf, clue);
    if (!clue->entries)
        clue->entries = g_ptr_array_new();
    g_ptr_array_add(clue->entries, entry);
}

static void file_under_pair(Shelf *shelf, void *entry, Clue *clue, Clue *partner)
{
    seek(shelf, clue);
    seek(shelf, partner);
    if (!clue->by_partner)
        clue->by_partner = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    if (!g_hash_table_contains(clue->by_partner, partner))
        g_hash_table_insert(clue->by_partner, partner, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(clue->by_partner, partner), entry);
}

/* The best clue of each way to meet the second clause, with the worst of them last. There may be none. */
static GPtrArray *find_partners(const GPtrArray *ways)
{
    GPtrArray *partners = g_ptr_array_new();
    for (guint i = 0; ways && ways->len <= MOST_PARTNERS && i < ways->len; i++) {
        GPtrArray *way = ways->pdata[i];
        g_ptr_array_sort(way, clue_compare_indirect);
        if (!is_broad(((Clue *)way->pdata[0])->key))
            g_ptr_array_add(partners, way->pdata[0]);
    }
    g_ptr_array_sort(partners, clue_compare_indirect);
    return partners;
}

static void file_way(Shelf *shelf, void *entry, GPtrArray *way, const GPtrArray *second_ways)
{
    g_ptr_array_sort(way, clue_compare_indirect);
    Clue *clue = way->pdata[0];
    if (!clue_is_weak(clue)) {
        file_under_clue(shelf, entry, clue);
        return;
    }
    g_autoptr(GPtrArray) partners = find_partners(second_ways);
    bool has_better_partner =
        way->len > 1 &&
        (!partners->len || clue_compare_indirect(&way->pdata[1], &partners->pdata[partners->len - 1]) < 0);
    if (has_better_partner)
        file_under_pair(shelf, entry, clue, way->pdata[1]);
    else if (!partners->len)
        file_under_clue(shelf, entry, clue);
    else
        for (guint i = 0; i < partners->len; i++)
            file_under_pair(shelf, entry, clue, partners->pdata[i]);
}

Shelf *shelf_new(const ShelfKind *kind, const GPtrArray *entries, GHashTable *unsure_keys)
{
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){
        .kind = kind,
        .clues = clues_new(),
        .indexes = g_array_new(FALSE, FALSE, sizeof(Index)),
        .unindexed = g_ptr_array_new(),
    };
    /* Which clues are rare shows only once all are counted. */
    g_autofree Filing *filings = g_new(Filing, entries->len);
    for (guint i = 0; i < entries->len; i++)
        filings[i] = choose_clauses(shelf, kind->match_of(entries->pdata[i]), unsure_keys);
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(GPtrArray) ways = filings[i].best;
        g_autoptr(GPtrArray) second_ways = filings[i].second;
        if (!ways)
            g_ptr_array_add(shelf->unindexed, entries->pdata[i]);
        for (guint j = 0; ways && j < ways->len; j++)
            file_way(shelf, entries->pdata[i], ways->pdata[j], second_ways);
    }
    return shelf;
}

void shelf_free(Shelf *shelf)
{
    for (guint i = 0; i < shelf->indexes->len; i++) {
        Index *index = &g_array_index(shelf->indexes, Index, i);
        prefix_tree_free(index->starts);
        g_clear_pointer(&index->insides, prefix_tree_free);
    }
    g_array_unref(shelf->indexes);
    g_ptr_array_unref(shelf->unindexed);
    g_hash_table_unref(shelf->clues);
    g_free(shelf);
}

bool shelf_indexes_any(const Shelf *shelf, GHashTable *keys)
{
    for (guint i = 0; i < shelf->indexes->len; i++)
        if (g_hash_table_contains(keys, g_array_index(shelf->indexes, Index, i).key))
            return true;
    return false;
}

/* `entries` may be NULL. */
static void add_sorted(const ShelfKind *kind, const GPtrArray *entries, GPtrArray *found)
{
    for (guint i = 0; entries && i < entries->len; i++) {
        void *entry = entries->pdata[i];
        guint at = found->len;
        while (at && kind->index_of(found->pdata[at - 1]) > kind->index_of(entry))
            at--;
        if (!at || found->pdata[at - 1] != entry)
            g_ptr_array_insert(found, (gint)at, entry);
    }
}

static void add_clues(const GPtrArray *clues, void *seen)
{
    for (guint i = 0; i < clues->len; i++)
        if (!g_ptr_array_find(seen, clues->pdata[i], NULL))
            g_ptr_array_add(seen, clues->pdata[i]);
}

static void search_spelling(const Index *index, const char *text, GPtrArray *seen)
{
    prefix_tree_find(index->starts, text, add_clues, seen);
    if (index->insides)
        prefix_tree_find_inside(index->insides, text, add_clues, seen);
}

static void search_value(const Index *index, const char *value, GPtrArray *seen)
{
    g_autofree char *composed = normal_form_composed(value);
    search_spelling(index, text_or(composed, value), seen);
    g_autofree char *simple = normal_form_simple(index->key, value);
    if (simple)
        search_spelling(index, simple, seen);
}

/* The patterns of such a facet are tried on the test's forms, and not on its identity. */
static void search_forms(const Index *index, const char *id, GPtrArray *seen)
{
    g_autoptr(GPtrArray) forms = test_forms(index->key, id);
    for (guint i = 0; i < forms->len; i++)
        search_value(index, forms->pdata[i], seen);
}

void shelf_find(const Shelf *shelf, const Subject *subject, GPtrArray *found)
{
    add_sorted(shelf->kind, shelf->unindexed, found);
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (guint i = 0; i < shelf->indexes->len; i++) {
        const Index *index = &g_array_index(shelf->indexes, Index, i);
        ValueCursor cursor;
        VALUES_EACH (value, subject, index->key, &cursor) {
            /* Also as it is, since shadow_find() gives an outline in place of an identity. */
            search_value(index, value, seen);
            if (test_form_is_key(index->key))
                search_forms(index, value, seen);
        }
    }
    for (guint i = 0; i < seen->len; i++) {
        const Clue *clue = seen->pdata[i];
        add_sorted(shelf->kind, clue->entries, found);
        for (guint j = 0; clue->by_partner && j < seen->len; j++)
            add_sorted(shelf->kind, g_hash_table_lookup(clue->by_partner, seen->pdata[j]), found);
    }
}
