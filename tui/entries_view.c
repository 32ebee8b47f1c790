/* The entries by verdict, and the cells of one entry. */
#include "ops/query/status.h"
#include "report/phrases.h"
#include "tui/details.h"

static void load_entries(App *app, View *view)
{
    g_autoptr(GPtrArray) ranked = status_ranked(app->judgement);
    for (guint i = 0; i < ranked->len; i++) {
        const Assessment *assessment = ranked->pdata[i];
        if (!i || ((Assessment *)ranked->pdata[i - 1])->verdict != assessment->verdict)
            view_add(view, (Item){g_strconcat("\n", verdict_names[assessment->verdict], NULL), NULL, true,
                                  (int)assessment->verdict});
        add_entry_item(view, assessment);
    }
    page_say(view->notice, STYLE_BOLD, "The registry has no entries.");
    page_line(view->notice, 0);
    page_say(
        view->notice, STYLE_PLAIN,
        "Press 2 to add entries for the newest run's failures, or e to write one or include your skip list.");
    page_line(view->notice, 0);
    if (!app->project->history->runs->len)
        explain_no_history(view->notice);
}

static void draw_item(App *app G_GNUC_UNUSED, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    if (!item->is_heading) {
        draw_entry(item->assessment, pen);
        return;
    }
    pen_put(pen, verdict_style((Verdict)item->kind), verdict_names[item->kind]);
    pen_format(pen, STYLE_DIM, ": %s", verdict_gloss((Verdict)item->kind));
}

static const char *advise(Verdict verdict)
{
    if (verdict_is_stale(verdict))
        return "These can go: d shows the patch for this group, and p the one for every stale entry.";
    if (verdict == VERDICT_PASSING || verdict == VERDICT_PARTIAL)
        return "Press n to free the tests that are proven, or v to re-run the others.";
    if (verdict == VERDICT_NEEDED)
        return "Press v to try them again, or m to turn skips that fail cleanly into xfails.";
    return verdict < VERDICT_BY_DESIGN ? "Press v to run their tests with the masks lifted."
                                       : "There is nothing to do about these.";
}

static void describe(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    if (!app->project->history->runs->len) {
        explain_no_history(page);
        page_line(page, 0);
    }
    if (!item->is_heading) {
        describe_entry(app, item->assessment, page);
        return;
    }
    page_say(page, STYLE_PLAIN, advise((Verdict)item->kind));
    page_line(page, 0);
    page_say(page, STYLE_DIM, "Each row counts its tests: ✓ passing, ✗ failing, ? without evidence.");
}

static void open_item(App *app, View *view G_GNUC_UNUSED, const Item *item)
{
    open_entry(app, item->assessment);
}

const ViewOps view_of_entries = {
    .load = load_entries,
    .draw_item = draw_item,
    .describe = describe,
    .open = open_item,
    .hints = (const Action[]){ACTION_PRUNE, ACTION_REMOVE, ACTION_NARROW, ACTION_VERIFY, ACTION_FILTER,
                              ACTION_OPEN, ACTION_PANE, ACTION_MARK, ACTION_DEMOTE, ACTION_EDIT, ACTION_UNDO,
                              ACTION_QUIT, ACTION_NONE},
};

static void load_cells(App *app, View *view)
{
    static const CellState order[] = {CELL_FAILING, CELL_UNTESTED, CELL_PASSING};
    static const char *const headings[] = {
        [CELL_FAILING] = "failing", [CELL_UNTESTED] = "without evidence", [CELL_PASSING] = "passing"};
    const Entry *entry = registry_find(app->project->registry, view->subject[0]);
    const Assessment *assessment = entry ? judgement_at(app->judgement, entry->index) : NULL;
    for (size_t turn = 0; assessment && assessment->cells->len && turn < G_N_ELEMENTS(order); turn++) {
        view_add(view, (Item){g_strdup(headings[order[turn]]), NULL, true, .assessment = assessment});
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (cell->state == order[turn])
                add_cell_item(
                    app, view,
                    (Item){
                        .data = cell, .assessment = assessment, .test = cell->test, .config = cell->config},
                    NULL);
        }
    }
    page_say(view->notice, STYLE_PLAIN, "The entry has changed or gone; q goes back.");
}

static void draw_cell_item(App *app, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    if (item->is_heading)
        pen_put(pen, STYLE_BOLD, item->key);
    else
        draw_cell(app, item, pen);
}

static void describe_cell_item(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    if (item->is_heading) {
        describe_entry(app, item->assessment, page);
        return;
    }
    g_autofree char *state = phrase_cell(item->assessment, item->data);
    page_field(page, "evidence", state);
    describe_cell(app, item, page);
}

const ViewOps view_of_cells = {
    .load = load_cells,
    .draw_item = draw_cell_item,
    .describe = describe_cell_item,
    .hints = (const Action[]){ACTION_CLOSE, ACTION_PANE, ACTION_FILTER, ACTION_VERIFY, ACTION_NARROW,
                              ACTION_REMOVE, ACTION_EDIT, ACTION_NONE},
};
