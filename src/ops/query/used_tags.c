#include "ops/query/used_tags.h"

/* A tag such as `build` has a new value in every run. */
enum { MOST_VALUES = 16 };

static guint count_values(const Facets *tags, const char *key)
{
    guint count = 0;
    FACETS_EACH (tag, tags)
        if (g_str_equal(tag.key, key))
            count++;
    return count;
}

static void add_run_tags(Facets *used, const Run *run, const Policy *policy)
{
    FACETS_EACH (tag, run->tags)
        if (!g_hash_table_contains(policy->labels, tag.key) && count_values(used, tag.key) < MOST_VALUES)
            facets_add(used, tag.key, tag.value);
}

Facets *used_tags_of_history(const Project *project)
{
    Facets *used = facets_new();
    g_autoptr(Store) store = store_open(project->paths.db, STORE_READ, NULL);
    g_autoptr(History) headers = store ? store_load_headers(store, NULL) : NULL;
    if (!headers)
        return used;
    for (guint i = history_run_count(headers); i > 0; i--)
        add_run_tags(used, history_run(headers, i - 1), &project->registry->policy);
    return used;
}

GHashTable *used_tags_of_registry(const Registry *registry)
{
    GHashTable *keys = registry_named_keys(registry);
    g_autoptr(GList) supported = g_hash_table_get_keys(registry->policy.supported);
    for (const GList *key = supported; key; key = key->next)
        g_hash_table_add(keys, key->data);
    return keys;
}
