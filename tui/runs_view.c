#include "tui/runs_view.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/phrases.h"
#include "tui/details.h"
#include "tui/diff_view.h"

enum { NUMBER_WIDTH = 4, TIME_WIDTH = 22, CONFIG_WIDTH = 12 };

static void load_runs(App *app, View *view)
{
    const History *history = app->project->history;
    for (guint i = history_run_count(history); i-- > 0;) {
        const Run *run = history_run(history, i);
        g_autofree char *label = run_label(run);
        g_autofree char *traits = phrase_run_traits(run);
        view_add(view, (Item){.key = g_strdup_printf("#%" G_GINT64_FORMAT, run->number),
                              .text = g_strdup_printf("%s config=%s %s", label, run->config, traits),
                              .data = run});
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
    g_autofree char *at = clock_format(run->times.first);
    g_autofree char *traits = phrase_run_traits(run);
    pen_column(pen, STYLE_BOLD, item->key + 1, NUMBER_WIDTH);
    pen_column(pen, STYLE_PLAIN, at, TIME_WIDTH);
    if (app->judgement->configs->len > 1)
        pen_column(pen, STYLE_PLAIN, run->config, CONFIG_WIDTH);
    if (run->name)
        pen_format(pen, STYLE_BOLD, "%s  ", run->name);
    if (run_why_broken(run))
        pen_put(pen, STYLE_BAD, "broken  ");
    pen_put(pen, STYLE_PLAIN, counts_of(view, item));
    pen_format(pen, STYLE_DIM, "  %s", traits);
}

static void describe_run(App *app G_GNUC_UNUSED, View *view, const Item *item, Page *page)
{
    const Run *run = item->data;
    g_autofree char *label = run_label(run);
    g_autofree char *at = clock_format(run->times.first);
    g_autofree char *traits = phrase_run_traits(run);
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
    g_autoptr(GPtrArray) chosen = view_selection(view);
    const Item *one = chosen->pdata[0];
    const Item *other = item;
    if (chosen->len > 1)
        other = chosen->pdata[1];
    else if (one == item)
        other = find_earlier(view, item);
    if (!other || chosen->len > 2) {
        app_say(app, STYLE_WARN, "Mark two runs with Space to compare them.");
        return;
    }
    /* The list is newest first, so the later item is the earlier run. */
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
