/* How well each described list fits the known tests. If almost none of its entries matches one, the fault is
 * in the description, and not in the entries. */
#pragma once

#include "model/match/entry.h"

typedef struct {
    const char *path; /* interned */
    const Description *description;
    guint entries; /* those that apply to a known config */
    guint matching;
} ListFit;

/* A set that owns its ListFits. */
GHashTable *list_fits_new(void);
/* Counts the entry, if its list has a description. */
void list_fits_count(GHashTable *fits, const Entry *entry, bool matches_a_test);
/* The fit of the entry's list, or NULL if that has no description. */
const ListFit *list_fits_find(GHashTable *fits, const Entry *entry);

static inline bool list_fit_is_poor(const ListFit *fit)
{
    const guint entries_for_one_match = 10;
    return fit->matching * entries_for_one_match < fit->entries;
}
