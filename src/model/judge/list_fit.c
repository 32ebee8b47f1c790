#include "model/judge/list_fit.h"

const ListFit *list_fits_find(const GArray *fits, const Entry *entry)
{
    for (guint i = fits->len; entry->source.description && i-- > 0;) {
        const ListFit *fit = &g_array_index(fits, ListFit, i);
        if (fit->description == entry->source.description && fit->path == entry_list_path(entry))
            return fit;
    }
    return NULL;
}

void list_fits_count(GArray *fits, const Entry *entry, bool matches_a_test)
{
    if (!entry->source.description || entry->is_allow_list)
        return;
    if (!list_fits_find(fits, entry)) {
        ListFit fit = {.path = entry_list_path(entry), .description = entry->source.description};
        g_array_append_val(fits, fit);
    }
    ListFit *fit = (ListFit *)list_fits_find(fits, entry);
    fit->entries++;
    fit->matching += matches_a_test;
}
