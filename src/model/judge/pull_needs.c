#include "model/judge/pull_needs.h"

#include "model/history/twins.h"
#include "model/judge/name_screen.h"

static bool is_whole(const HistoryIndex *index)
{
    return !g_hash_table_size(index->unpulled->files);
}

bool pull_needs_lacks(const HistoryIndex *index, guint32 test)
{
    return !is_whole(index) && twins_are_any_in(index->history, test, index->unpulled->tests);
}

void pull_needs_want(const HistoryIndex *index, guint32 test, TestSet *wanted)
{
    const GArray *twins = history_twins(index->history, test);
    for (guint i = 0; twins && i < twins->len; i++)
        test_set_add(wanted, g_array_index(twins, guint32, i));
    test_set_add(wanted, test);
}

guint32 *pull_needs_find_covered(const HistoryIndex *index, TestSet *wanted)
{
    guint32 *by_entry = g_new0(guint32, index->registry->entries->len + 1);
    if (is_whole(index))
        return by_entry;
    g_autoptr(GHashTable) loose_keys = word_set_new();
    word_set_add_all(loose_keys, index->keys.unsure);
    word_set_add_all(loose_keys, index->keys.of_properties);
    g_autoptr(NameScreen) screen = name_screen_new(index->registry, loose_keys);
    for (guint32 test = 1; test < history_test_end(index->history); test++) {
        if (!pull_needs_lacks(index, test))
            continue;
        const GPtrArray *entries = name_screen_find(screen, history_test(index->history, test));
        if (entries->len)
            pull_needs_want(index, test, wanted);
        for (guint i = 0; i < entries->len; i++)
            by_entry[((Entry *)entries->pdata[i])->index] = test;
    }
    return by_entry;
}

const char *pull_needs_find_key(const HistoryIndex *index, const Entry *entry)
{
    const Unpulled *unpulled = index->unpulled;
    const FacetRules *rules = index->registry->rules;
    bool may_give_any = facet_rules_join_on_any(rules, unpulled->property_keys) ||
                        facet_rules_join_on_any(rules, unpulled->sample_keys);
    for (guint i = 0; i < entry->keys->len; i++) {
        const char *key = entry->keys->pdata[i];
        if (facet_key_is_built_in(key))
            continue;
        if (may_give_any || g_hash_table_contains(unpulled->property_keys, key) ||
            g_hash_table_contains(unpulled->sample_keys, key))
            return key;
    }
    return NULL;
}
