#include "tui/layout.h"

#include "base/text.h"
#include "report/text/sharing_report.h"
#include "tui/background.h"

enum {
    LEAST_HEIGHT = 6,
    LEAST_WIDTH = 20,
    SIDE_BY_SIDE_WIDTH = 150,
    LEAST_SPLIT_HEIGHT = 10,
    SMALL_DETAILS = 2,
    MOST_MESSAGE_LINES = 4,
    SCROLL_MARGIN = 2
};

static char *describe_totals(const Judgement *judgement)
{
    guint stale = judgement_stale_count(judgement);
    guint hidden = judgement->hidden_tests;
    if (!hidden)
        return g_strdup_printf("%u stale ", stale);
    return g_strdup_printf("%u stale, %u passing %s hidden ", stale, hidden,
                           text_plural(hidden, "test", "tests"));
}

static void draw_tabs(App *app, Pen pen)
{
    for (guint tab = 0; tab < TAB_COUNT; tab++) {
        pen.ground = tab == app->tab ? GROUND_CURSOR : GROUND_PLAIN;
        pen_format(&pen, tab == app->tab ? STYLE_BOLD : STYLE_DIM, " %u %s ", tab + 1,
                   ((View *)app->tabs[tab]->pdata[0])->title);
    }
    pen.ground = GROUND_PLAIN;
    const GPtrArray *stack = app->tabs[app->tab];
    if (stack->len > 1) {
        pen_format(&pen, STYLE_BOLD, " › %s", app_view(app)->title);
    } else if (app->project) {
        g_autofree char *headline = describe_totals(app->judgement);
        pen.x = MAX(pen.x + 1, pen.end - (int)strlen(headline));
        pen_put(&pen, STYLE_PLAIN, headline);
    }
}

/* Draws the page under a rule, which shows the title and how far the page is scrolled. */
static void draw_titled_page(const char *title, Style style, Page *page, Area area)
{
    Area inner = {
        .top = area.top + 1, .left = area.left + 1, .height = area.height - 1, .width = area.width - 1};
    page_draw(page, inner);
    int height = page_height(page, inner.width);
    g_autoptr(GString) place = g_string_new(NULL);
    if (height > inner.height)
        g_string_printf(place, " %d–%d of %d ", page->top + 1, page->top + inner.height, height);
    Pen pen = pen_at(area, 0);
    pen.end -= screen_text_width(place->str);
    pen_put(&pen, STYLE_DIM, "─");
    if (*title)
        pen_format(&pen, style, " %s ", title);
    pen_fill(&pen, STYLE_DIM, "─");
    pen.end = area.left + area.width;
    pen_put(&pen, STYLE_DIM, place->str);
}

static void draw_heading_start(const View *view, const Item *item, Pen *pen)
{
    pen_put(pen, STYLE_DIM, g_hash_table_contains(view->folded, item->key) ? "▸ " : "▾ ");
    if (item->shown_members < item->members)
        pen_format(pen, STYLE_BOLD, "%u of ", item->shown_members);
    pen_format(pen, STYLE_BOLD, "%u ", item->members);
}

static void draw_list(App *app, View *view, Area area)
{
    if (view->ops->draw_header) {
        Pen pen = pen_at(area, 0);
        view->ops->draw_header(app, view, &pen);
        area.top++;
        area.height--;
    }
    int margin = MIN(SCROLL_MARGIN, (area.height - 1) / 2);
    int count = (int)view->shown->len;
    app->list_height = area.height;
    view->top = CLAMP(view->top, view->cursor + margin + 1 - area.height, view->cursor - margin);
    view->top = MAX(MIN(view->top, count - area.height), 0);
    if (!count) {
        Pen pen = pen_at(area, 0);
        pen_put(&pen, STYLE_DIM,
                view->is_filtered_in_part ? "  Searching…" : "  Nothing matches the filter; Esc drops it.");
    }
    for (int y = 0; y < area.height && view->top + y < count; y++) {
        const Item *item = view->shown->pdata[view->top + y];
        bool is_current = view->top + y == view->cursor;
        Pen pen = pen_at(area, y);
        if (is_current && !view->ops->draws_cursor)
            pen.ground = app->details_have_focus ? GROUND_IDLE_CURSOR : GROUND_CURSOR;
        pen_put(&pen, STYLE_BOLD, is_current ? ">" : " ");
        if (item->is_heading)
            draw_heading_start(view, item, &pen);
        else
            pen_put(&pen, STYLE_COMMAND, g_hash_table_contains(view->marks, item->key) ? "* " : "  ");
        view->ops->draw_item(app, view, item, &pen);
        pen_fill(&pen, STYLE_PLAIN, " ");
    }
}

/* The pane in use gets the room. */
static int least_details_height(const App *app, const View *view, int height)
{
    if (app->details_have_focus)
        return height * 3 / 4;
    return view->ops->has_small_details ? SMALL_DETAILS + 1 : height / 2;
}

static void draw_view(App *app, View *view, Area area)
{
    Area list = area;
    Area details = area;
    if (area.height < LEAST_SPLIT_HEIGHT) {
        if (app->details_have_focus)
            list.height = 0;
        else
            details.height = 0;
    } else if (area.width >= SIDE_BY_SIDE_WIDTH && !view->ops->has_small_details) {
        list.width = area.width / 2;
        details = (Area){.top = area.top,
                         .left = list.width + 1,
                         .height = area.height,
                         .width = area.width - list.width - 1};
        for (int y = 0; y < area.height; y++)
            pen_put(&(Pen){.y = area.top + y, .x = list.width, .end = list.width + 1}, STYLE_DIM,
                    y ? "│" : "┌");
    } else {
        int wanted = MAX((int)view->items->len, 1);
        if (view->ops->draw_header)
            wanted++;
        list.height = MIN(area.height - least_details_height(app, view, area.height), wanted);
        details = (Area){.top = area.top + list.height,
                         .left = 0,
                         .height = area.height - list.height,
                         .width = area.width};
    }
    if (list.height)
        draw_list(app, view, list);
    app->details_height = details.height - 1;
    if (details.height)
        draw_titled_page(app->details_have_focus ? "Details: Tab goes back" : "", STYLE_BOLD,
                         view_details(app, view), details);
}

static void draw_fault(const App *app, Area area)
{
    g_autoptr(Page) page = page_new();
    page_say(page, STYLE_BAD, app->fault);
    page_line(page, 0);
    page_say(page, STYLE_PLAIN,
             "Press e to open the registry, or Q to quit. This screen follows the files as they change.");
    draw_titled_page("", STYLE_BOLD, page, area);
}

static void draw_wait(Area area)
{
    g_autoptr(Page) page = page_new();
    page_say(page, STYLE_DIM, "Going through the tests…");
    draw_titled_page("", STYLE_BOLD, page, area);
}

static void draw_prompt(const App *app, Pen pen)
{
    const char *text = app->prompt.text->str;
    pen_format(&pen, STYLE_BOLD, " %s", app->prompt.label);
    while (*text && pen.x + screen_text_width(text) >= pen.end)
        text = g_utf8_next_char(text);
    pen_put(&pen, STYLE_PLAIN, text);
    pen_place_cursor(&pen);
}

static const Action *choose_hints(const App *app, const View *view)
{
    static const Action on_patch[] = {ACTION_CONFIRM, ACTION_BACK, ACTION_PAGE_DOWN, ACTION_NONE};
    static const Action on_pruning[] = {ACTION_CONFIRM, ACTION_TRY, ACTION_BACK, ACTION_PAGE_DOWN,
                                        ACTION_NONE};
    static const Action on_page[] = {ACTION_BACK, ACTION_PAGE_DOWN, ACTION_NONE};
    static const Action on_empty_tab[] = {ACTION_EDIT, ACTION_QUIT, ACTION_NONE};
    static const Action on_empty_view[] = {ACTION_CLOSE, ACTION_EDIT, ACTION_QUIT, ACTION_NONE};
    if (app->overlay.pruning.action)
        return on_pruning;
    if (app->overlay.page)
        return app->overlay.rewrites ? on_patch : on_page;
    if (view->items->len)
        return view->ops->hints;
    return app->tabs[app->tab]->len == 1 ? on_empty_tab : on_empty_view;
}

static void draw_bottom_line(App *app, const View *view, Pen pen)
{
    g_autoptr(GString) right = g_string_new(NULL);
    if (!app->overlay.page && g_hash_table_size(view->marks))
        g_string_append_printf(right, " %u marked ", g_hash_table_size(view->marks));
    if (!app->overlay.page && view->filter)
        g_string_append_printf(right, " %u%s/%u ", view->matched, view->is_filtered_in_part ? "?" : "",
                               view->total);
    g_autofree char *last_pull = app->project ? last_pull_describe(app->project) : NULL;
    if (last_pull && !right->len && !app->overlay.page && !app->prompt.label)
        g_string_append_printf(right, " %s ", last_pull);
    Pen rest = pen;
    pen.end -= (int)right->len;
    if (!app->prompt.label)
        pen.end -= (int)strlen(" ? help ");
    rest.x = MAX(pen.end, 0);
    pen_put(&rest, STYLE_BOLD, right->str);
    if (app->prompt.label) {
        draw_prompt(app, pen);
        return;
    }
    keymap_put_hints(&rest, (const Action[]){ACTION_HELP, ACTION_NONE});
    if (view->filter && !app->overlay.page)
        pen_format(&pen, STYLE_BOLD, " /%s ", view->filter);
    keymap_put_hints(&pen, choose_hints(app, view));
}

static void draw_screen(App *app, Area screen)
{
    View *view = app_view(app);
    Area body = {.top = 1, .left = 0, .height = screen.height - 2, .width = screen.width};
    draw_tabs(app, pen_at(screen, 0));
    draw_bottom_line(app, view, pen_at(screen, screen.height - 1));
    if (app->background.child.pid) {
        body.height--;
        background_draw(app, pen_at(body, body.height));
    }
    if (app->message) {
        g_autoptr(Page) page = page_new();
        page_say(page, app->message_style, app->message);
        int height = MIN(page_height(page, body.width - 1), MIN(MOST_MESSAGE_LINES, body.height / 2));
        body.height -= height;
        page_draw(
            page,
            (Area){.top = body.top + body.height, .left = 1, .height = height, .width = body.width - 1});
    }
    if (app->overlay.page) {
        app->details_height = body.height - 1;
        draw_titled_page(app->overlay.title, STYLE_BOLD, app->overlay.page, body);
    } else if (!app->project) {
        draw_fault(app, body);
    } else if (!view->is_loaded) {
        draw_wait(body);
    } else if (!view->items->len) {
        draw_titled_page("", STYLE_BOLD, view->notice, body);
    } else {
        draw_view(app, view, body);
    }
}

void layout_draw(App *app)
{
    Area screen = screen_begin_frame();
    Pen pen = pen_at(screen, 0);
    if (screen.height >= LEAST_HEIGHT && screen.width >= LEAST_WIDTH)
        draw_screen(app, screen);
    else
        pen_put(&pen, STYLE_DIM, "too small");
    screen_end_frame();
}
