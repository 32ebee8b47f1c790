#include "model/match/waiting_entries.h"

#include "model/match/matcher.h"

/* Indexing an entry again costs about as much as offering it this often. */
enum { OFFERS_FOR_AN_INDEXING = 32 };

struct WaitingEntries {
    GPtrArray *indexed;
    GHashTable *left; /* those of them that still wait */
    GHashTable *unsure_keys;
    Matcher *matcher;
    gsize vain_offers; /* of entries that no longer wait */
};

WaitingEntries *waiting_entries_new(const GPtrArray *entries, GHashTable *unsure_keys)
{
    WaitingEntries *waiting = g_new(WaitingEntries, 1);
    *waiting = (WaitingEntries){
        .indexed = g_ptr_array_new(),
        .left = g_hash_table_new(NULL, NULL),
        .unsure_keys = g_hash_table_ref(unsure_keys),
        .matcher = matcher_new(entries, unsure_keys),
    };
    for (guint i = 0; i < entries->len; i++) {
        g_ptr_array_add(waiting->indexed, entries->pdata[i]);
        g_hash_table_add(waiting->left, entries->pdata[i]);
    }
    return waiting;
}

void waiting_entries_free(WaitingEntries *waiting)
{
    matcher_free(waiting->matcher);
    g_hash_table_unref(waiting->unsure_keys);
    g_hash_table_unref(waiting->left);
    g_ptr_array_unref(waiting->indexed);
    g_free(waiting);
}

/* Returns how many it dropped. */
static guint keep_waiting(const WaitingEntries *waiting, GPtrArray *entries)
{
    guint count = entries->len;
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (g_hash_table_contains(waiting->left, entries->pdata[i]))
            entries->pdata[kept++] = entries->pdata[i];
    g_ptr_array_set_size(entries, (gint)kept);
    return count - kept;
}

GPtrArray *waiting_entries_find(WaitingEntries *waiting, const Subject *subject)
{
    if (waiting->vain_offers > (gsize)waiting->indexed->len * OFFERS_FOR_AN_INDEXING) {
        keep_waiting(waiting, waiting->indexed);
        matcher_free(waiting->matcher);
        waiting->matcher = matcher_new(waiting->indexed, waiting->unsure_keys);
        waiting->vain_offers = 0;
    }
    GPtrArray *found = g_ptr_array_new();
    matcher_find(waiting->matcher, subject, found);
    waiting->vain_offers += keep_waiting(waiting, found);
    return found;
}

void waiting_entries_remove(WaitingEntries *waiting, const Entry *entry)
{
    g_hash_table_remove(waiting->left, entry);
}

bool waiting_entries_are_left(const WaitingEntries *waiting)
{
    return g_hash_table_size(waiting->left) > 0;
}
