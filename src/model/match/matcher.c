#include "model/match/matcher.h"

#include "base/text.h"
#include "model/match/normal_form.h"
#include "model/match/prefix_tree.h"

typedef struct {
    const char *key;
    PrefixTree *tree;
} Index;

struct Matcher {
    GArray *indexes;
    GPtrArray *unindexed;
};

static PrefixTree *tree_of(Matcher *matcher, const char *key)
{
    for (guint i = 0; i < matcher->indexes->len; i++)
        if (g_array_index(matcher->indexes, Index, i).key == key)
            return g_array_index(matcher->indexes, Index, i).tree;
    Index index = {key, prefix_tree_new()};
    g_array_append_val(matcher->indexes, index);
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

static void index_entry(Matcher *matcher, Entry *entry, GHashTable *unsure_keys)
{
    const Clause *best = NULL;
    size_t best_score = 0;
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        size_t score = selectivity(selector_at(entry->match, i), unsure_keys);
        if (score > best_score) {
            best = selector_at(entry->match, i);
            best_score = score;
        }
    }
    if (!best)
        g_ptr_array_add(matcher->unindexed, entry);
    for (guint i = 0; best && i < best->patterns->len; i++) {
        const Pattern *pattern = best->patterns->pdata[i];
        g_autofree char *prefix = pattern_prefix(pattern, best->key);
        prefix_tree_add(tree_of(matcher, best->key), prefix, pattern->kind == PATTERN_EXACT, entry);
    }
}

Matcher *matcher_new(const GPtrArray *entries, GHashTable *unsure_keys)
{
    Matcher *matcher = g_new(Matcher, 1);
    *matcher = (Matcher){g_array_new(FALSE, FALSE, sizeof(Index)), g_ptr_array_new()};
    for (guint i = 0; i < entries->len; i++)
        index_entry(matcher, entries->pdata[i], unsure_keys);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    for (guint i = 0; i < matcher->indexes->len; i++)
        prefix_tree_free(g_array_index(matcher->indexes, Index, i).tree);
    g_array_unref(matcher->indexes);
    g_ptr_array_unref(matcher->unindexed);
    g_free(matcher);
}

bool matcher_indexes_any(const Matcher *matcher, GHashTable *keys)
{
    for (guint i = 0; i < matcher->indexes->len; i++)
        if (g_hash_table_contains(keys, g_array_index(matcher->indexes, Index, i).key))
            return true;
    return false;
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

void matcher_find(const Matcher *matcher, const Subject *subject, GPtrArray *found)
{
    add_sorted(matcher->unindexed, found);
    for (guint i = 0; i < matcher->indexes->len; i++) {
        const Index *index = &g_array_index(matcher->indexes, Index, i);
        ValueCursor cursor;
        VALUES_EACH (value, subject, index->key, &cursor)
            find_value(index, value, found);
    }
}
