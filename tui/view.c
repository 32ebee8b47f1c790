#include "tui/view.h"

#include "base/text.h"
#include "tui/search.h"

static void item_clear(void *data)
{
    Item *item = data;
    g_free(item->key);
    g_free(item->text);
    g_free(item->folded_text);
}

View *view_new(const ViewOps *ops, const char *title, const char *const *subject)
{
    View *view = g_new(View, 1);
    *view = (View){.ops = ops,
                   .title = g_strdup(title),
                   .subject = g_strdupv((char **)subject),
                   .items = g_array_new(FALSE, FALSE, sizeof(Item)),
                   .shown = g_ptr_array_new(),
                   .marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(view->items, item_clear);
    return view;
}

void view_free(View *view)
{
    view_unload(view);
    g_array_unref(view->items);
    g_ptr_array_unref(view->shown);
    g_hash_table_unref(view->marks);
    g_hash_table_unref(view->folded);
    g_strfreev(view->subject);
    g_free(view->title);
    g_free(view->cursor_key);
    g_free(view->filter);
    g_free(view);
}

void view_add(View *view, Item item)
{
    g_array_append_val(view->items, item);
}

const Item *view_current(const View *view)
{
    return view->shown->len ? view->shown->pdata[view->cursor] : NULL;
}

void view_move_to(View *view, int cursor)
{
    view->cursor = MAX(MIN(cursor, (int)view->shown->len - 1), 0);
    g_clear_pointer(&view->details, page_free);
}

/* A heading is shown along with its first member that passes the filter. */
static void show_match(View *view, Item *heading, Item *item)
{
    view->matched++;
    if (heading) {
        if (!heading->shown_members)
            g_ptr_array_add(view->shown, heading);
        heading->shown_members++;
        if (g_hash_table_size(view->folded) && g_hash_table_contains(view->folded, heading->key))
            return;
    }
    g_ptr_array_add(view->shown, item);
}

/* The cursor stays on the item with this key, if that is still shown. */
static void choose_shown(View *view, const char *key, int else_cursor)
{
    g_autoptr(ItemSearch) search = search_new(view->filter, view->items, view->facets);
    Item *heading = NULL;
    g_ptr_array_set_size(view->shown, 0);
    view->matched = 0;
    view->total = 0;
    for (guint i = 0; i < view->items->len; i++) {
        Item *item = view_item(view, i);
        if (item->is_heading) {
            heading = item;
            heading->members = 0;
            heading->shown_members = 0;
            continue;
        }
        view->total++;
        if (heading)
            heading->members++;
        if (search_accepts(search, i))
            show_match(view, heading, item);
    }
    view->is_filtered_in_part = view->filter && !facet_index_is_finished(view->facets);
    guint found = 0;
    while (found < view->shown->len && g_strcmp0(((Item *)view->shown->pdata[found])->key, key) != 0)
        found++;
    view_move_to(view, found < view->shown->len ? (int)found : else_cursor);
}

/* The cursor starts below the first heading, because an item has more details to show. */
static int first_place(const View *view)
{
    bool starts_with_heading = view->items->len && view_item(view, 0)->is_heading;
    return starts_with_heading && !g_hash_table_size(view->folded) ? 1 : 0;
}

void view_load(App *app, View *view, CellLookup *lookup)
{
    if (view->is_loaded || (view->ops->prepare && !view->is_prepared))
        return;
    view->notice = page_new();
    view->ops->load(app, view);
    view->facets = facet_index_new(lookup, view->items, view->ops->visit_cells, view->state);
    view->is_loaded = true;
    choose_shown(view, view->cursor_key, view->cursor_key ? view->cursor : first_place(view));
}

bool view_step(App *app, View *view, CellLookup *lookup)
{
    if (view->ops->prepare && !view->is_prepared) {
        view->is_prepared = !view->ops->prepare(app, view);
    } else if (!view->is_loaded) {
        view_load(app, view, lookup);
    } else if (!view->is_filtered_in_part) {
        return false;
    } else if (!facet_index_step(view->facets)) {
        choose_shown(view, view_current(view) ? view_current(view)->key : NULL, first_place(view));
    }
    return true;
}

static void drop_items(View *view)
{
    g_free(view->cursor_key);
    view->cursor_key = view_current(view) ? g_strdup(view_current(view)->key) : NULL;
    g_ptr_array_set_size(view->shown, 0);
    g_array_set_size(view->items, 0);
    g_clear_pointer(&view->notice, page_free);
    g_clear_pointer(&view->details, page_free);
    g_clear_pointer(&view->facets, facet_index_free);
}

void view_unload(View *view)
{
    if (view->is_loaded)
        drop_items(view);
    if (view->state)
        view->ops->unload(view);
    view->state = NULL;
    view->is_prepared = false;
    view->is_loaded = false;
}

void view_set_filter(View *view, const char *filter)
{
    g_free(view->filter);
    view->filter = g_strdup(text_or(filter, NULL));
    if (!view->is_loaded)
        return;
    choose_shown(view, view_current(view) ? view_current(view)->key : NULL, first_place(view));
}

void view_toggle_fold(View *view)
{
    const char *key = view_current(view)->key;
    if (!g_hash_table_remove(view->folded, key))
        g_hash_table_add(view->folded, g_strdup(key));
    choose_shown(view, key, 0);
}

typedef enum { TAKE_MARKED, TAKE_AT_CURSOR } Taking;

/* A cursor on a heading stands for the whole group. */
static GPtrArray *collect(View *view, Taking taking)
{
    GPtrArray *items = g_ptr_array_new();
    const Item *current = view_current(view);
    if (!current)
        return items;
    /* An action must take all that the filter means. */
    while (view->filter && facet_index_step(view->facets))
        continue;
    g_autoptr(ItemSearch) search = search_new(view->filter, view->items, view->facets);
    for (guint i = 0; i < view->items->len; i++) {
        Item *item = view_item(view, i);
        bool is_taken = taking == TAKE_MARKED ? g_hash_table_contains(view->marks, item->key)
                                              : item >= current && item <= current + current->members;
        if (is_taken && !item->is_heading && search_accepts(search, i))
            g_ptr_array_add(items, item);
    }
    return items;
}

GPtrArray *view_selection(View *view)
{
    g_autoptr(GPtrArray) marked = collect(view, TAKE_MARKED);
    return marked->len ? g_steal_pointer(&marked) : collect(view, TAKE_AT_CURSOR);
}

void view_toggle_mark(View *view)
{
    g_autoptr(GPtrArray) items = collect(view, TAKE_AT_CURSOR);
    bool unmarks = items->len && g_hash_table_contains(view->marks, ((Item *)items->pdata[0])->key);
    for (guint i = 0; i < items->len; i++) {
        if (unmarks)
            g_hash_table_remove(view->marks, ((Item *)items->pdata[i])->key);
        else
            g_hash_table_add(view->marks, g_strdup(((Item *)items->pdata[i])->key));
    }
    bool moves_on = items->len && !view_current(view)->is_heading;
    view_move_to(view, moves_on ? view->cursor + 1 : view->cursor);
}

Page *view_details(App *app, View *view)
{
    if (!view->details) {
        view->details = page_new();
        if (view_current(view) && view->ops->describe)
            view->ops->describe(app, view, view_current(view), view->details);
    }
    return view->details;
}
