/* The stored runs, newest first, and what changed between two. */
#include "base/clock.h"
#include "base/text.h"
#include "ops/query/diff.h"
#include "report/phrases.h"
#include "tui/details.h"

enum { NUMBER_WIDTH = 4, TIME_WIDTH = 22, CONFIG_WIDTH = 12 };

static void load_runs(App *app, View *view)
{
    const History *history = app->project->history;
    for (guint i = history->runs->len; i-- > 0;) {
        const Run *run = history_run(history, i);
        g_autofree char *label = run_label(run), *traits = phrase_run_traits(run);
        view_add(view, (Item){g_strdup_printf("#%" G_GINT64_FORMAT, run->number),
                              g_strdup_printf("%s config=%s %s", label, run->config, traits), .data = run});
    }
    view->state = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    explain_no_history(view->notice);
}

static void unload_runs(View *view)
{
    g_hash_table_unref(view->state);
}

/* Counting takes a pass over the run, so it is done once, and only for runs that are shown. */
static const char *counts_of(const View *view, const Item *item)
{
    if (!g_hash_table_contains(view->state, item))
        g_hash_table_insert(view->state, (Item *)item, phrase_run_counts(item->data));
    return g_hash_table_lookup(view->state, item);
}

static void draw_run(App *app, View *view, const Item *item, Pen *pen)
{
    const Run *run = item->data;
    g_autofree char *at = clock_format(run->at), *traits = phrase_run_traits(run);
    pen_column(pen, STYLE_BOLD, item->key + 1, NUMBER_WIDTH);
    pen_column(pen, STYLE_PLAIN, at, TIME_WIDTH);
    if (app->judgement->configs->len > 1)
        pen_column(pen, STYLE_PLAIN, run->config, CONFIG_WIDTH);
    pen_format(pen, STYLE_BOLD, run->name ? "%s  " : "%s", text_or(run->name, ""));
    pen_put(pen, STYLE_BAD, run_why_broken(run) ? "broken  " : "");
    pen_put(pen, STYLE_PLAIN, counts_of(view, item));
    pen_format(pen, STYLE_DIM, "  %s", traits);
}

static void describe_run(App *app G_GNUC_UNUSED, View *view, const Item *item, Page *page)
{
    const Run *run = item->data;
    g_autofree char *label = run_label(run), *at = clock_format(run->at), *traits = phrase_run_traits(run);
    page_say(page, STYLE_BOLD, label);
    page_field(page, "results", counts_of(view, item));
    page_field(page, "at", at);
    page_field(page, "config", run->config);
    page_field(page, "traits", text_or(traits, NULL));
    page_field(page, "broken", run_why_broken(run));
    for (guint i = 0; i < run->files->len; i++)
        page_field(page, i ? "" : "from", g_array_index(run->files, RunFile, i).name);
    page_line(page, 0);
    page_say(page, STYLE_DIM, "Enter compares it with a marked run, else with the one before it.");
}

static const Item *find_earlier(const View *view, const Item *item)
{
    const Run *run = item->data;
    for (const Item *other = item + 1; other < view_item(view, view->items->len); other++)
        if (((const Run *)other->data)->config == run->config &&
            ((const Run *)other->data)->kind == run->kind)
            return other;
    return NULL;
}

static void open_diff(App *app, View *view, const Item *item)
{
    g_autoptr(GPtrArray) chosen = view_selection(app, view);
    const Item *one = chosen->pdata[0], *other = chosen->len > 1 ? chosen->pdata[1]
                                                 : one != item   ? item
                                                                 : find_earlier(view, item);
    if (!other || chosen->len > 2) {
        app_say(app, STYLE_WARN, "Mark two runs with Space to compare them.");
        return;
    }
    const char *words[] = {MAX(one, other)->key, MIN(one, other)->key, NULL};
    g_autofree char *title = g_strdup_printf("from run %s to run %s", words[0] + 1, words[1] + 1);
    app_push(app, view_new(&view_of_diff, title, words));
}

const ViewOps view_of_runs = {
    .load = load_runs,
    .unload = unload_runs,
    .draw_item = draw_run,
    .describe = describe_run,
    .open = open_diff,
    .hints = (const Action[]){ACTION_OPEN, ACTION_MARK, ACTION_FILTER, ACTION_QUIT, ACTION_NONE},
};

static void add_group(App *app, View *view, Change change, const Cause *cause, const GPtrArray *ids)
{
    const Diff *diff = view->state;
    g_autofree char *heading = g_strjoin(change == CHANGE_FIXED ? ", was: " : ": ", change_names[change],
                                         cause ? cause->text : NULL, NULL);
    view_add(view, (Item){g_strdup(heading), NULL, true, (int)change});
    if (!view->cursor_key && ids->len > (guint)app->list_height)
        g_hash_table_add(view->folded, g_strdup(heading));
    for (guint i = 0; i < ids->len; i++)
        add_cell_item(app, view,
                      (Item){.kind = (int)change,
                             .test = history_find_test(app->project->history, ids->pdata[i]),
                             .config = (change == CHANGE_REMOVED ? diff->before : diff->after)->config},
                      heading);
}

static void load_diff(App *app, View *view)
{
    g_autoptr(GError) fault = NULL;
    const Run *before = diff_find_run(app->project, view->subject[0], &fault),
              *after = before ? diff_find_run(app->project, view->subject[1], &fault) : NULL;
    const Diff *diff = view->state = after ? diff_runs(app->project, before, after, &fault) : NULL;
    page_say(view->notice, STYLE_PLAIN, diff ? "No test changed between these runs." : fault->message);
    for (Change change = 0; diff && change < CHANGE_COUNT; change++) {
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

static void draw_change(App *app, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    if (item->is_heading)
        pen_put(pen,
                item->kind == CHANGE_REGRESSED ? STYLE_BAD
                : item->kind == CHANGE_FIXED   ? STYLE_GOOD
                                               : STYLE_BOLD,
                item->key);
    else
        pen_put(pen, STYLE_PLAIN, history_test(app->project->history, item->test)->id);
}

static void describe_change(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    describe_cell(app, item + item->is_heading, page);
}

const ViewOps view_of_diff = {
    .load = load_diff,
    .unload = unload_diff,
    .draw_item = draw_change,
    .draw_header = draw_totals,
    .describe = describe_change,
    .hints = (const Action[]){ACTION_CLOSE, ACTION_OPEN, ACTION_PANE, ACTION_FILTER, ACTION_NONE},
};
