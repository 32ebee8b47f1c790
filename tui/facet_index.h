/* The facets of each item of a view. They are slow to derive, so that is done between keys. */
#pragma once

#include "ops/query/cell_lookup.h"
#include "tui/item.h"

typedef struct FacetIndex FacetIndex;

typedef void (*CellVisitor)(void *data, guint32 test, const char *config);
/* Calls `visit` on each cell of an item that is neither an entry nor a cell. `state` is its view's. */
typedef void (*ItemCells)(const void *state, const Item *item, CellVisitor visit, void *data);

/* All four are borrowed. `item_cells` may be NULL. */
FacetIndex *facet_index_new(CellLookup *lookup, const GArray *items, ItemCells item_cells, const void *state);
void facet_index_free(FacetIndex *index);
/* Takes in one more cell or item. False if none was left. */
bool facet_index_step(FacetIndex *index);
bool facet_index_is_finished(const FacetIndex *index);

/* The rest tell what has been taken in so far. */

/* The set of values of `key` that `text` matches. NULL if no item has the key. */
bool *facet_index_match(const FacetIndex *index, const char *key, const char *text);
/* Whether the item has a value in that set. */
bool facet_index_has(const FacetIndex *index, guint item, const bool *accepted);
/* A test's identity, ops and dtypes, one on a line; "" if it has not been taken in. */
const char *facet_index_test_text(const FacetIndex *index, guint32 test);
