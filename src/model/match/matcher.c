#include "model/match/matcher.h"

#include "model/match/shelf.h"

struct Matcher {
    Shelf *plain;
    /* An entry with a `source.module` is on this shelf, and on that of its module. */
    Shelf *of_any_module;
    GHashTable *by_module;
};

static const Selector *match_of(const void *entry)
{
    return ((const Entry *)entry)->match;
}

static guint index_of(const void *entry)
{
    return ((const Entry *)entry)->index;
}

static const ShelfKind of_entries = {.match_of = match_of, .index_of = index_of};

static void add_to_group(GHashTable *groups, const char *name, Entry *entry)
{
    if (!g_hash_table_contains(groups, name))
        g_hash_table_insert(groups, (char *)name, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(groups, name), entry);
}

Matcher *matcher_new(const GPtrArray *entries, GHashTable *unsure_keys)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    g_autoptr(GPtrArray) of_any_module = g_ptr_array_new();
    g_autoptr(GHashTable) by_module =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    bool is_suite_sure = !unsure_keys || !g_hash_table_contains(unsure_keys, "suite");
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (entry->source.module && g_str_is_ascii(entry->source.module) && is_suite_sure) {
            add_to_group(by_module, entry->source.module, entry);
            g_ptr_array_add(of_any_module, entry);
        } else {
            g_ptr_array_add(plain, entry);
        }
    }
    Matcher *matcher = g_new(Matcher, 1);
    *matcher = (Matcher){
        .plain = shelf_new(&of_entries, plain, unsure_keys),
        .of_any_module = shelf_new(&of_entries, of_any_module, unsure_keys),
        .by_module = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)shelf_free),
    };
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_module);
    for (void *module, *own; g_hash_table_iter_next(&iterator, &module, &own);)
        g_hash_table_insert(matcher->by_module, module, shelf_new(&of_entries, own, unsure_keys));
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    shelf_free(matcher->plain);
    shelf_free(matcher->of_any_module);
    g_hash_table_unref(matcher->by_module);
    g_free(matcher);
}

bool matcher_indexes_any(const Matcher *matcher, GHashTable *keys)
{
    if (shelf_indexes_any(matcher->plain, keys) || shelf_indexes_any(matcher->of_any_module, keys))
        return true;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, matcher->by_module);
    for (void *shelf; g_hash_table_iter_next(&iterator, NULL, &shelf);)
        if (shelf_indexes_any(shelf, keys))
            return true;
    return false;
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
    for (size_t i = 0; i < G_N_ELEMENTS(last_two); i++) {
        const Shelf *shelf = g_hash_table_lookup(matcher->by_module, last_two[i]);
        if (shelf)
            shelf_find(shelf, subject, found);
    }
    return true;
}

void matcher_find(const Matcher *matcher, const Subject *subject, GPtrArray *found)
{
    shelf_find(matcher->plain, subject, found);
    if (g_hash_table_size(matcher->by_module) && !find_by_module(matcher, subject, found))
        shelf_find(matcher->of_any_module, subject, found);
}
