#include "model/matcher.h"

/* A byte trie for each facet, all in one array. Index 0 is no node. */
typedef struct {
    guint32 child, sibling;
    GSList *ending;   /* entries that need exactly this text */
    GSList *starting; /* entries that need a text with this start */
    char byte;
} Node;

typedef struct {
    const char *key;
    guint32 root;
} Trie;

struct Matcher {
    GArray *nodes;
    GArray *tries;
    GSList *unindexed;
};

static Node *node_at(const Matcher *matcher, guint32 index)
{
    return &g_array_index(matcher->nodes, Node, index);
}

static guint32 node_add(Matcher *matcher, Node node)
{
    g_array_append_val(matcher->nodes, node);
    return matcher->nodes->len - 1;
}

static guint32 node_child(const Matcher *matcher, guint32 parent, char byte)
{
    guint32 child = node_at(matcher, parent)->child;
    while (child && node_at(matcher, child)->byte != byte)
        child = node_at(matcher, child)->sibling;
    return child;
}

static guint32 trie_root(Matcher *matcher, const char *key)
{
    for (guint i = 0; i < matcher->tries->len; i++)
        if (g_array_index(matcher->tries, Trie, i).key == key)
            return g_array_index(matcher->tries, Trie, i).root;
    Trie trie = {key, node_add(matcher, (Node){0})};
    g_array_append_val(matcher->tries, trie);
    return trie.root;
}

static void index_pattern(Matcher *matcher, const char *key, const Pattern *pattern, Entry *entry)
{
    g_autofree char *prefix = pattern_prefix(pattern);
    guint32 at = trie_root(matcher, key);
    for (const char *byte = prefix; *byte; byte++) {
        guint32 child = node_child(matcher, at, *byte);
        if (!child) {
            child = node_add(matcher, (Node){.sibling = node_at(matcher, at)->child, .byte = *byte});
            node_at(matcher, at)->child = child;
        }
        at = child;
    }
    GSList **list =
        pattern->kind == PATTERN_EXACT ? &node_at(matcher, at)->ending : &node_at(matcher, at)->starting;
    *list = g_slist_prepend(*list, entry);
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
        g_autofree char *prefix = pattern_prefix(pattern);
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
        matcher->unindexed = g_slist_prepend(matcher->unindexed, entry);
    for (guint i = 0; best && i < best->patterns->len; i++)
        index_pattern(matcher, best->key, best->patterns->pdata[i], entry);
}

static void node_clear(void *node)
{
    g_slist_free(((Node *)node)->ending);
    g_slist_free(((Node *)node)->starting);
}

Matcher *matcher_new(const GPtrArray *entries, GHashTable *unsure_keys)
{
    Matcher *matcher = g_new0(Matcher, 1);
    matcher->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    g_array_set_clear_func(matcher->nodes, node_clear);
    matcher->tries = g_array_new(FALSE, FALSE, sizeof(Trie));
    node_add(matcher, (Node){0});
    /* Backwards, so that each list is in registry order. */
    for (guint i = entries->len; i-- > 0;)
        index_entry(matcher, entries->pdata[i], unsure_keys);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    g_array_unref(matcher->nodes);
    g_array_unref(matcher->tries);
    g_slist_free(matcher->unindexed);
    g_free(matcher);
}

static void add_sorted(GPtrArray *found, const GSList *entries)
{
    for (; entries; entries = entries->next) {
        const Entry *entry = entries->data;
        guint at = found->len;
        while (at && ((Entry *)found->pdata[at - 1])->index > entry->index)
            at--;
        if (!at || found->pdata[at - 1] != entry)
            g_ptr_array_insert(found, (gint)at, entries->data);
    }
}

void matcher_find(const Matcher *matcher, const Subject *subject, GPtrArray *found)
{
    add_sorted(found, matcher->unindexed);
    for (guint i = 0; i < matcher->tries->len; i++) {
        const Trie *trie = &g_array_index(matcher->tries, Trie, i);
        ValueCursor cursor;
        VALUES_EACH (value, subject, trie->key, &cursor) {
            guint32 at = trie->root;
            for (const char *byte = value; *byte && (at = node_child(matcher, at, *byte)); byte++)
                add_sorted(found, node_at(matcher, at)->starting);
            add_sorted(found, node_at(matcher, at)->ending);
        }
    }
}
