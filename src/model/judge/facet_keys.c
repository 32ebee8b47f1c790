#include "model/judge/facet_keys.h"

enum { USED_BY_SAMPLE = 1, USED_BY_RESULT = 2 };

void key_set_add(GHashTable *set, const Facets *facets)
{
    FACETS_EACH (facet, facets)
        if (!g_hash_table_contains(set, facet.key) && !facet_key_is_built_in(facet.key))
            g_hash_table_add(set, g_strdup(facet.key));
}

static void add_run_keys(FacetKeys *keys, const Run *run)
{
    GHashTable *sets[] = {keys->of_runs, keys->unsure, keys->known};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        key_set_add(sets[i], run->tags);
        key_set_add(sets[i], run->shared_keys);
    }
}

static void add_unpulled_keys(FacetKeys *keys, const Unpulled *unpulled)
{
    word_set_add_all(keys->of_properties, unpulled->property_keys);
    word_set_add_all(keys->unsure, unpulled->sample_keys);
    word_set_add_all(keys->known, unpulled->property_keys);
    word_set_add_all(keys->known, unpulled->sample_keys);
}

/* `uses` tells, for each facet set, in which roles it has been met. */
static void add_row_keys(FacetKeys *keys, const History *history, const Run *run, guint8 *uses)
{
    g_autoptr(GArray) rows = history_read_run(history, run, NULL);
    for (guint i = 0; rows && i < rows->len; i++) {
        const Row *row = rows_at(rows, i);
        guint8 use = row_is_sample(row) ? USED_BY_SAMPLE : USED_BY_RESULT;
        if (uses[row->facets] & use)
            continue;
        uses[row->facets] |= use;
        const Facets *facets = history_facets(history, row->facets);
        key_set_add(row_is_sample(row) ? keys->unsure : keys->of_properties, facets);
        key_set_add(keys->known, facets);
    }
}

FacetKeys facet_keys_collect(const History *history)
{
    FacetKeys keys = {
        .of_runs = word_set_new(),
        .of_properties = word_set_new(),
        .unsure = word_set_new(),
        .known = word_set_new(),
    };
    g_hash_table_add(keys.of_runs, g_strdup("strict"));
    g_autofree guint8 *uses = g_new0(guint8, history_facets_end(history));
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        if (run_is_foreign(run))
            continue;
        add_run_keys(&keys, run);
        if (run->unpulled)
            add_unpulled_keys(&keys, run->unpulled);
        if (history_has_facets(history))
            add_row_keys(&keys, history, run, uses);
    }
    return keys;
}

void facet_keys_clear(FacetKeys *keys)
{
    g_hash_table_unref(keys->of_runs);
    g_hash_table_unref(keys->of_properties);
    g_hash_table_unref(keys->unsure);
    g_hash_table_unref(keys->known);
}
