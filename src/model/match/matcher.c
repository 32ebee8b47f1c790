#include "model/match/matcher.h"

#include "base/text.h"
#include "model/match/normal_form.h"
#include "model/match/prefix_tree.h"

typedef struct {
    const char *key;
    PrefixTree *tree;
} Index;

/* Of entries that are searched together. */
typedef struct {
    GArray *indexes;
    GPtrArray *unindexed;
} Shelf;

struct Matcher {
    Shelf *plain;
    /* An entry with a `source.module` is on this shelf, and on that of its module. */
    Shelf *of_any_module;
    GHashTable *by_module;
};

typedef struct {
    GHashTable *unsure_keys;
    GHashTable *sharers; /* see sharing_key() -> the number of entries */
} Indexing;

/* More entries than this under one name are worth telling apart by their suite. */
enum { CROWD = 8 };

static Shelf *shelf_new(void)
{
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){.indexes = g_array_new(FALSE, FALSE, sizeof(Index)), .unindexed = g_ptr_array_new()};
    return shelf;
}

static void shelf_free(void *data)
{
    Shelf *shelf = data;
    for (guint i = 0; i < shelf->indexes->len; i++)
        prefix_tree_free(g_array_index(shelf->indexes, Index, i).tree);
    g_array_unref(shelf->indexes);
    g_ptr_array_unref(shelf->unindexed);
    g_free(shelf);
}

static PrefixTree *tree_of(Shelf *shelf, const char *key)
{
    for (guint i = 0; i < shelf->indexes->len; i++)
        if (g_array_index(shelf->indexes, Index, i).key == key)
            return g_array_index(shelf->indexes, Index, i).tree;
    Index index = {key, prefix_tree_new()};
    g_array_append_val(shelf->indexes, index);
    return index.tree;
}

/* How few tests a clause is likely to let through; 0 if it cannot be indexed. */
static size_t selectivity(const Clause *clause, GHashTable *unsure_keys)
{
    static const char *const broad_keys[] = {"dtype", "opset", "device", "suite", NULL};
    if (g_str_equal(clause->key, "config") || facet_key_is_sample(clause->key) ||
        (unsure_keys && g_hash_table_contains(unsure_keys, clause->key)))
        return 0;
    size_t shortest = G_MAXSIZE;
    for (guint i = 0; i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        g_autofree char *prefix = pattern_prefix(pattern, clause->key);
        shortest = MIN(shortest, strlen(prefix) + (pattern->kind == PATTERN_EXACT ? 100 : 0));
    }
    return g_strv_contains(broad_keys, clause->key) ? MIN(shortest, 1) : shortest;
}

static char *sharing_key(const Clause *clause)
{
    g_autofree char *prefix = pattern_prefix(clause->patterns->pdata[0], clause->key);
    return g_strconcat(clause->key, " ", prefix, NULL);
}

static guint count_sharers(const Indexing *indexing, const Clause *clause)
{
    g_autofree char *key = sharing_key(clause);
    return GPOINTER_TO_UINT(g_hash_table_lookup(indexing->sharers, key));
}

static void note_sharer(const Indexing *indexing, const Clause *clause)
{
    guint count = count_sharers(indexing, clause) + 1;
    g_hash_table_insert(indexing->sharers, sharing_key(clause), GUINT_TO_POINTER(count));
}

/* NULL if none can be indexed. */
static const Clause *find_most_selective(const Indexing *indexing, const Entry *entry)
{
    const Clause *best = NULL;
    size_t best_score = 0;
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        size_t score = selectivity(selector_at(entry->match, i), indexing->unsure_keys);
        if (score > best_score) {
            best = selector_at(entry->match, i);
            best_score = score;
        }
    }
    return best;
}

/* A `suite` that could be indexed in place of the most selective clause, or NULL. */
static const Clause *find_other_choice(const Indexing *indexing, const Entry *entry)
{
    const Clause *suite = selector_clause(entry->match, "suite");
    if (!suite || !selectivity(suite, indexing->unsure_keys) || suite == find_most_selective(indexing, entry))
        return NULL;
    return suite;
}

static const Clause *choose_clause(const Indexing *indexing, const Entry *entry)
{
    const Clause *best = find_most_selective(indexing, entry);
    const Clause *suite = find_other_choice(indexing, entry);
    guint sharers = suite ? count_sharers(indexing, best) : 0;
    return sharers > CROWD && count_sharers(indexing, suite) < sharers ? suite : best;
}

static void shelf_add(Shelf *shelf, Entry *entry, const Clause *clause)
{
    if (!clause)
        g_ptr_array_add(shelf->unindexed, entry);
    for (guint i = 0; clause && i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        g_autofree char *prefix = pattern_prefix(pattern, clause->key);
        prefix_tree_add(tree_of(shelf, clause->key), prefix, pattern->kind == PATTERN_EXACT, entry);
    }
}

static void add_entry(const Matcher *matcher, const Indexing *indexing, Entry *entry)
{
    const Clause *clause = choose_clause(indexing, entry);
    const char *module = entry->source.module;
    bool is_suite_sure = !indexing->unsure_keys || !g_hash_table_contains(indexing->unsure_keys, "suite");
    if (!module || !g_str_is_ascii(module) || !is_suite_sure) {
        shelf_add(matcher->plain, entry, clause);
        return;
    }
    if (!g_hash_table_contains(matcher->by_module, module))
        g_hash_table_insert(matcher->by_module, (char *)module, shelf_new());
    shelf_add(g_hash_table_lookup(matcher->by_module, module), entry, clause);
    shelf_add(matcher->of_any_module, entry, clause);
}

Matcher *matcher_new(const GPtrArray *entries, GHashTable *unsure_keys)
{
    Matcher *matcher = g_new(Matcher, 1);
    *matcher = (Matcher){
        .plain = shelf_new(),
        .of_any_module = shelf_new(),
        .by_module = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, shelf_free),
    };
    g_autoptr(GHashTable) sharers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Indexing indexing = {.unsure_keys = unsure_keys, .sharers = sharers};
    for (guint i = 0; i < entries->len; i++) {
        const Clause *suite = find_other_choice(&indexing, entries->pdata[i]);
        if (suite) {
            note_sharer(&indexing, suite);
            note_sharer(&indexing, find_most_selective(&indexing, entries->pdata[i]));
        }
    }
    for (guint i = 0; i < entries->len; i++)
        add_entry(matcher, &indexing, entries->pdata[i]);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    shelf_free(matcher->plain);
    shelf_free(matcher->of_any_module);
    g_hash_table_unref(matcher->by_module);
    g_free(matcher);
}

static bool shelf_indexes_any(const Shelf *shelf, GHashTable *keys)
{
    for (guint i = 0; i < shelf->indexes->len; i++)
        if (g_hash_table_contains(keys, g_array_index(shelf->indexes, Index, i).key))
            return true;
    return false;
}

bool matcher_indexes_any(const Matcher *matcher, GHashTable *keys)
{
    return shelf_indexes_any(matcher->plain, keys) || shelf_indexes_any(matcher->of_any_module, keys);
}

static void add_sorted(const GPtrArray *entries, void *data)
{
    GPtrArray *found = data;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        guint at = found->len;
        while (at && ((Entry *)found->pdata[at - 1])->index > entry->index)
            at--;
        if (!at || found->pdata[at - 1] != entry)
            g_ptr_array_insert(found, (gint)at, entry);
    }
}

static void find_value(const Index *index, const char *value, GPtrArray *found)
{
    g_autofree char *composed = normal_form_composed(value);
    prefix_tree_find(index->tree, text_or(composed, value), add_sorted, found);
    g_autofree char *simple = normal_form_simple(index->key, value);
    if (simple)
        prefix_tree_find(index->tree, simple, add_sorted, found);
}

/* `shelf` may be NULL. */
static void shelf_find(const Shelf *shelf, const Subject *subject, GPtrArray *found)
{
    if (!shelf)
        return;
    add_sorted(shelf->unindexed, found);
    for (guint i = 0; i < shelf->indexes->len; i++) {
        const Index *index = &g_array_index(shelf->indexes, Index, i);
        ValueCursor cursor;
        VALUES_EACH (value, subject, index->key, &cursor)
            find_value(index, value, found);
    }
}

/* False if the suite does not show its module. */
static bool find_by_module(const Matcher *matcher, const Subject *subject, GPtrArray *found)
{
    const char *suite = subject->test->suite;
    if (!suite || suite != subject_get(subject, "suite") || !g_str_is_ascii(suite))
        return false;
    g_autofree char *parts = g_strdup(suite);
    const char *last_two[2] = {"", ""};
    for (char *rest = parts; rest;) {
        last_two[0] = last_two[1];
        last_two[1] = strsep(&rest, ".");
    }
    if (!g_str_has_prefix(last_two[0], "test_") && !g_str_has_prefix(last_two[1], "test_"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(last_two); i++)
        shelf_find(g_hash_table_lookup(matcher->by_module, last_two[i]), subject, found);
    return true;
}

void matcher_find(const Matcher *matcher, const Subject *subject, GPtrArray *found)
{
    shelf_find(matcher->plain, subject, found);
    if (g_hash_table_size(matcher->by_module) && !find_by_module(matcher, subject, found))
        shelf_find(matcher->of_any_module, subject, found);
}
