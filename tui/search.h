/* A view's filter. Every word must hold: text (in any case, unless it has a capital), or FACET=VALUE as in a
 * `match`; `!` negates one. The texts that an entry itself lacks must all be in one test that it covers. */
#pragma once

#include "tui/facet_index.h"

typedef struct ItemSearch ItemSearch;

/* `filter` may be NULL. `facets` is the index of `items`. */
ItemSearch *search_new(const char *filter, GArray *items, FacetIndex *facets);
void search_free(ItemSearch *search);
bool search_accepts(const ItemSearch *search, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ItemSearch, search_free)
