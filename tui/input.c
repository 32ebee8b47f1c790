#include "tui/input.h"

#include "tui/background.h"
#include "tui/editing.h"
#include "tui/environments_page.h"
#include "tui/external_editor.h"
#include "tui/trying.h"
#include "tui/verifying.h"

static void erase_word(GString *text)
{
    g_string_truncate(text, strlen(g_strchomp(text->str)));
    const char *space = strrchr(text->str, ' ');
    g_string_truncate(text, space ? (size_t)(space + 1 - text->str) : 0);
}

static void type_into_prompt(App *app, gunichar key)
{
    Prompt *prompt = &app->prompt;
    GString *text = prompt->text;
    if (key == '\n' || key == INPUT_ESCAPE)
        g_clear_pointer(&prompt->label, g_free);
    if (key == INPUT_ESCAPE || key == CONTROL('U'))
        g_string_truncate(text, 0);
    else if (key == CONTROL('W'))
        erase_word(text);
    else if (key == INPUT_BACKSPACE && text->len)
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (key < INPUT_UP && g_unichar_isprint(key))
        g_string_append_unichar(text, key);
    void (*notify)(App *, const char *) = key == '\n' ? prompt->entered : prompt->changed;
    if (notify && app->project)
        notify(app, text->str);
}

/* False if the action is no movement. */
static bool find_distance(Action action, int height, int *distance)
{
    const int far = G_MAXINT / 2;
    const int page = MAX(height - 1, 1);
    const int half = MAX(height / 2, 1);
    const int distances[ACTION_LAST + 1] = {
        [ACTION_DOWN] = 1,        [ACTION_UP] = -1,          [ACTION_PAGE_DOWN] = page,
        [ACTION_PAGE_UP] = -page, [ACTION_HALF_DOWN] = half, [ACTION_HALF_UP] = -half,
        [ACTION_FIRST] = -far,    [ACTION_LAST] = far};
    *distance = action <= ACTION_LAST ? distances[action] : 0;
    return *distance != 0;
}

static void act_on_overlay(App *app, Action action)
{
    int distance;
    if (find_distance(action == ACTION_MARK ? ACTION_PAGE_DOWN : action, app->details_height, &distance))
        app->overlay.page->top += distance;
    else if (action == ACTION_CONFIRM && app->overlay.rewrites)
        editing_write(app);
    else if (action == ACTION_TRY && app->overlay.rewrites)
        trying_start_shown(app);
    else if (action == ACTION_UNDO && !app->overlay.rewrites && app->project)
        editing_undo(app);
    else if (action == ACTION_BACK || action == ACTION_CLOSE || action == ACTION_HELP ||
             action == ACTION_NARROW)
        app_close_overlay(app);
}

static void set_filter(App *app, const char *text)
{
    view_set_filter(app_view(app), text);
}

static void go_back(App *app, View *view, Action action)
{
    GPtrArray *stack = app->tabs[app->tab];
    if (app->details_have_focus)
        app->details_have_focus = false;
    else if (action == ACTION_BACK && view->filter)
        set_filter(app, NULL);
    else if (action == ACTION_BACK && g_hash_table_size(view->marks))
        g_hash_table_remove_all(view->marks);
    else if (stack->len > 1)
        g_ptr_array_remove_index(stack, stack->len - 1);
    else if (app->tab)
        app->tab = 0;
    else
        app->quits = action == ACTION_CLOSE;
}

static void open_current(App *app, View *view)
{
    const Item *item = view_current(view);
    if (item && item->is_heading)
        view_toggle_fold(view);
    else if (item && view->ops->open)
        view->ops->open(app, view, item);
    else
        app->details_have_focus = item != NULL;
}

static void act_on_view(App *app, View *view, Action action)
{
    int distance;
    if (find_distance(action, app->details_have_focus ? app->details_height : app->list_height, &distance)) {
        if (app->details_have_focus)
            view_details(app, view)->top += distance;
        else
            view_move_to(view, view->cursor + distance);
        return;
    }
    if (view->ops->act && view->ops->act(app, view, action))
        return;
    switch (action) {
    case ACTION_OPEN: open_current(app, view); break;
    case ACTION_PANE: app->details_have_focus = !app->details_have_focus && view_current(view); break;
    case ACTION_BACK:
    case ACTION_CLOSE: go_back(app, view, action); break;
    case ACTION_FILTER:
        app_ask(app, (Prompt){.label = g_strdup("/"), .changed = set_filter}, view->filter);
        break;
    case ACTION_ENVIRONMENTS: app_show(app, "Environments", environments_page(app)); break;
    case ACTION_MARK: view_toggle_mark(view); break;
    case ACTION_VERIFY: verifying_start(app); break;
    case ACTION_TRY:
    case ACTION_TRY_STALE: trying_start(app, action); break;
    case ACTION_REMOVE:
    case ACTION_PRUNE:
    case ACTION_NARROW:
    case ACTION_DEMOTE: editing_prune(app, action); break;
    case ACTION_ACCEPT: editing_accept(app); break;
    case ACTION_ADD:
        app_say(app, STYLE_WARN, "Entries are added for a cause: press 2, and choose one.");
        break;
    case ACTION_UNDO: editing_undo(app); break;
    case ACTION_ROWS:
    case ACTION_COLUMNS:
    case ACTION_CONFIG: app_say(app, STYLE_WARN, "That key is for the matrix: press 3."); break;
    default: break;
    }
}

void input_handle_key(App *app, gunichar key)
{
    Action action = keymap_find(key);
    g_clear_pointer(&app->message, g_free);
    if (app->prompt.label) {
        type_into_prompt(app, key);
    } else if (action == ACTION_QUIT || (action == ACTION_CLOSE && !app->project && !app->overlay.page)) {
        app->quits = true;
    } else if (action == ACTION_CANCEL) {
        background_stop(app);
    } else if (app->overlay.page) {
        act_on_overlay(app, action);
    } else if (action == ACTION_HELP) {
        app_show(app, "Keys", keymap_help());
    } else if (action == ACTION_RELOAD) {
        screen_repaint();
        app_reload(app);
    } else if (action == ACTION_EDIT) {
        external_editor_open(app);
    } else if (action >= ACTION_ENTRIES && action <= ACTION_RUNS) {
        app->tab = action - ACTION_ENTRIES;
        app->details_have_focus = false;
        g_clear_pointer(&app_view(app)->details, page_free);
    } else if (app->project) {
        act_on_view(app, app_view(app), action);
    }
}
