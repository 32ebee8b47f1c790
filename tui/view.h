/* A list with a cursor, marks and a filter. What it holds and how that looks is a small table of operations.
 */
#pragma once

#include "model/judge/verdict.h"
#include "tui/keymap.h"

typedef struct App App;
typedef struct View View;
typedef struct FacetIndex FacetIndex;

typedef struct {
    char *key;  /* the same after a reload */
    char *text; /* what the filter searches */
    bool is_heading;
    int kind;                     /* the view's own */
    const void *data;             /* the view's own */
    const Assessment *assessment; /* the entry that it is, or is about; may be NULL */
    guint32 test;                 /* the cell that it is; may be 0 */
    const char *config;
    guint members, shown_members; /* of a heading, which they follow */
    char *folded_text;            /* once a filter needs it */
} Item;

/* All but `load` and `draw_item` may be NULL. */
typedef struct {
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
    /* Calls `visit` on each cell of an item that is neither an entry nor a cell. */
    void (*visit_cells)(View *view, const Item *item, void (*visit)(void *, guint32, const char *),
                        void *data);
    const Action *hints;
    bool has_small_details, draws_cursor;
} ViewOps;

struct View {
    const ViewOps *ops;
    char *title;
    char **subject; /* what it was opened on, in words that outlive a reload */
    void *state;
    bool is_loaded;
    GArray *items;
    GPtrArray *shown;
    Page *notice, *details;
    int cursor, top;
    int column, first_column;
    char *cursor_key; /* while it is unloaded */
    GHashTable *marks, *folded;
    char *filter;
    FacetIndex *facets;
    guint matched, total;
};

/* `subject` is copied, and may be NULL. */
View *view_new(const ViewOps *ops, const char *title, const char *const *subject);
void view_free(View *view);
void view_load(App *app, View *view);
void view_unload(View *view);

/* Takes the item's strings. */
void view_add(View *view, Item item);
void view_set_filter(App *app, View *view, const char *filter);
void view_move_to(View *view, int cursor);
void view_toggle_fold(App *app, View *view);
void view_toggle_mark(App *app, View *view);

/* NULL in an empty list. */
const Item *view_current(const View *view);
/* What an action takes: the marked items that pass the filter, else the cursor's item, or its group. */
GPtrArray *view_selection(App *app, View *view);
/* Of the cursor's item; made when it is first needed. */
Page *view_details(App *app, View *view);

static inline Item *view_item(const View *view, guint index)
{
    return &g_array_index(view->items, Item, index);
}

extern const ViewOps view_of_entries, view_of_cells, view_of_failures, view_of_matrix, view_of_square,
    view_of_runs, view_of_diff;
