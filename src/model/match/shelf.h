/* Entries that are searched together. Each is filed under a clue, which is a text that a facet's value must
 * be, start with or contain. Where one clue would let too much through, it is filed under a pair. */
#pragma once

#include "model/match/selector.h"

typedef struct Shelf Shelf;

/* How to read what is filed, which may also be the `except`s of one entry. */
typedef struct {
    const Selector *(*match_of)(const void *entry);
    guint (*index_of)(const void *entry); /* by which the found ones are sorted */
} ShelfKind;

/* Lends the entries. Nothing is filed by the `unsure_keys`, which may be NULL. */
Shelf *shelf_new(const ShelfKind *kind, const GPtrArray *entries, GHashTable *unsure_keys);
void shelf_free(Shelf *shelf);
bool shelf_indexes_any(const Shelf *shelf, GHashTable *keys);
/* As matcher_find(). */
void shelf_find(const Shelf *shelf, const Subject *subject, GPtrArray *found);
