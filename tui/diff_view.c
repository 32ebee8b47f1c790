#include "tui/diff_view.h"

#include "ops/query/diff.h"
#include "report/phrases.h"
#include "tui/details.h"

static char *name_group(Change change, const Cause *cause)
{
    if (!cause)
        return g_strdup(change_names[change]);
    const char *separator = change == CHANGE_FIXED ? ", was: " : ": ";
    return g_strconcat(change_names[change], separator, cause->text, NULL);
}

static void add_group(App *app, View *view, Change change, const Cause *cause, const GPtrArray *ids)
{
    const Diff *diff = view->state;
    g_autofree char *heading = name_group(change, cause);
    view_add(view, (Item){.key = g_strdup(heading), .is_heading = true, .kind = (int)change});
    if (!view->cursor_key && ids->len > (guint)app->list_height)
        g_hash_table_add(view->folded, g_strdup(heading));
    const Run *run = change == CHANGE_REMOVED ? diff->before : diff->after;
    for (guint i = 0; i < ids->len; i++) {
        guint32 test = history_find_test(app->project->history, ids->pdata[i]);
        add_cell_item(app, view, (Item){.kind = (int)change, .test = test, .config = run->config}, heading);
    }
}

static Diff *find_diff(Project *project, char *const *names, GError **error)
{
    const Run *before = diff_find_run(project, names[0], error);
    if (!before)
        return NULL;
    const Run *after = diff_find_run(project, names[1], error);
    if (!after)
        return NULL;
    return diff_runs(project, before, after, error);
}

static void load_diff(App *app, View *view)
{
    g_autoptr(GError) fault = NULL;
    Diff *diff = find_diff(app->project, view->subject, &fault);
    view->state = diff;
    if (!diff) {
        page_say(view->notice, STYLE_PLAIN, fault->message);
        return;
    }
    page_say(view->notice, STYLE_PLAIN, "No test changed between these runs.");
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        for (guint i = 0; diff->causes[change] && i < diff->causes[change]->groups->len; i++) {
            const Cause *cause = diff->causes[change]->groups->pdata[i];
            add_group(app, view, change, cause, cause->members);
        }
        if (!diff->causes[change] && diff->tests[change]->len)
            add_group(app, view, change, NULL, diff->tests[change]);
    }
}

static void unload_diff(View *view)
{
    diff_free(view->state);
}

static void draw_totals(App *app G_GNUC_UNUSED, View *view, Pen *pen)
{
    g_autofree char *totals = phrase_changes(view->state);
    pen_format(pen, STYLE_DIM, " %s", totals);
}

static Style change_style(Change change)
{
    switch (change) {
    case CHANGE_REGRESSED: return STYLE_BAD;
    case CHANGE_FIXED: return STYLE_GOOD;
    default: return STYLE_BOLD;
    }
}

static void draw_change(App *app, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    if (item->is_heading)
        pen_put(pen, change_style((Change)item->kind), item->key);
    else
        pen_put(pen, STYLE_PLAIN, history_test(app->project->history, item->test)->id);
}

static void describe_change(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    /* A heading shows the details of its first test. */
    describe_cell(app, item->is_heading ? item + 1 : item, page);
}

const ViewOps view_of_diff = {
    .load = load_diff,
    .unload = unload_diff,
    .draw_item = draw_change,
    .draw_header = draw_totals,
    .describe = describe_change,
    .hints = (const Action[]){ACTION_CLOSE, ACTION_OPEN, ACTION_PANE, ACTION_FILTER, ACTION_NONE},
};
