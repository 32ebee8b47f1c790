/* A list with a cursor, marks and a filter. What it holds and how that looks is a small table of operations.
 */
#pragma once

#include "tui/facet_index.h"
#include "tui/item.h"
#include "tui/keymap.h"

typedef struct App App;
typedef struct View View;

/* All but `load` and `draw_item` may be NULL. */
typedef struct {
    /* Does a short step of the work that comes before `load`, in `view->state`. False if none was left. */
    bool (*prepare)(App *app, View *view);
    /* Adds the items, or else says in `view->notice` what to do. */
    void (*load)(App *app, View *view);
    void (*unload)(View *view);
    void (*draw_item)(App *app, View *view, const Item *item, Pen *pen);
    /* A line that stays above the items. */
    void (*draw_header)(App *app, View *view, Pen *pen);
    void (*describe)(App *app, View *view, const Item *item, Page *page);
    void (*open)(App *app, View *view, const Item *item);
    /* Returns whether the action was its own. */
    bool (*act)(App *app, View *view, Action action);
    ItemCells visit_cells;
    const Action *hints;
    bool has_small_details;
    bool draws_cursor;
} ViewOps;

struct View {
    const ViewOps *ops;
    char *title;
    char **subject; /* what it was opened on, in words that outlive a reload */
    void *state;
    bool is_prepared;
    bool is_loaded;
    GArray *items;
    GPtrArray *shown;
    Page *notice;
    Page *details;
    int cursor;
    int top;
    int column;
    int first_column;
    char *cursor_key; /* while it is unloaded */
    GHashTable *marks;
    GHashTable *folded;
    char *filter;
    FacetIndex *facets;
    guint matched;
    guint total;
    bool is_filtered_in_part; /* by a facet index that was not finished */
};

/* `subject` is copied, and may be NULL. */
View *view_new(const ViewOps *ops, const char *title, const char *const *subject);
void view_free(View *view);
/* Does a short step towards showing it: preparing, loading, or the index that its filter needs. False if none
 * was left. `lookup` must live until the view is unloaded. */
bool view_step(App *app, View *view, CellLookup *lookup);
/* Loads it, unless it has yet to be prepared. */
void view_load(App *app, View *view, CellLookup *lookup);
void view_unload(View *view);

/* Takes the item's strings. */
void view_add(View *view, Item item);
void view_set_filter(View *view, const char *filter);
void view_move_to(View *view, int cursor);
void view_toggle_fold(View *view);
void view_toggle_mark(View *view);

/* NULL in an empty list. */
const Item *view_current(const View *view);
/* What an action takes: the marked items that pass the filter, else the cursor's item, or its group. */
GPtrArray *view_selection(View *view);
/* The details of the cursor's item. They are made when they are first needed. */
Page *view_details(App *app, View *view);

static inline Item *view_item(const View *view, guint index)
{
    return &g_array_index(view->items, Item, index);
}
