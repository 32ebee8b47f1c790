/* A view's filter. Every word must hold: text (in any case, unless it has a capital), or FACET=VALUE as in a
 * `match`; `!` negates one. */
#pragma once

#include "tui/view.h"

typedef struct Search Search;

Search *search_new(App *app, View *view);
void search_free(Search *search);
bool search_accepts(const Search *search, guint item);

/* The facets of each item. They are slow to derive, so that is done between keys. */
FacetIndex *facet_index_new(void);
void facet_index_free(FacetIndex *index);
/* Works until the deadline. Returns whether it is finished. */
bool facet_index_advance(App *app, View *view, gint64 deadline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)
