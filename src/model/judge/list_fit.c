#include "model/judge/list_fit.h"

static guint fit_hash(const void *fit)
{
    return g_direct_hash(((const ListFit *)fit)->path);
}

static gboolean is_same_list(const void *a, const void *b)
{
    const ListFit *x = a;
    const ListFit *y = b;
    return x->path == y->path && x->description == y->description;
}

GHashTable *list_fits_new(void)
{
    return g_hash_table_new_full(fit_hash, is_same_list, g_free, NULL);
}

static ListFit empty_fit(const Entry *entry)
{
    return (ListFit){.path = entry_list_path(entry), .description = entry->source.description};
}

const ListFit *list_fits_find(GHashTable *fits, const Entry *entry)
{
    ListFit wanted = empty_fit(entry);
    return g_hash_table_lookup(fits, &wanted);
}

void list_fits_count(GHashTable *fits, const Entry *entry, bool matches_a_test)
{
    if (!entry->source.description)
        return;
    ListFit wanted = empty_fit(entry);
    ListFit *fit = g_hash_table_lookup(fits, &wanted);
    if (!fit) {
        fit = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(fits, fit);
    }
    fit->entries++;
    fit->matching += matches_a_test;
}
