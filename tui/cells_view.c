#include "tui/cells_view.h"

#include "report/evidence_phrases.h"
#include "report/phrases.h"
#include "tui/details.h"

static void load_cells(App *app, View *view)
{
    static const CellState order[] = {CELL_FAILING, CELL_UNTESTED, CELL_PASSING};
    static const char *const headings[] = {
        [CELL_FAILING] = "failing", [CELL_UNTESTED] = "without evidence", [CELL_PASSING] = "passing"};
    const Entry *entry = registry_find(app->project->registry, view->subject[0]);
    page_say(view->notice, STYLE_PLAIN, "The entry has changed or gone; q goes back.");
    if (!entry)
        return;
    const Assessment *assessment = judgement_at(app->judgement, entry->index);
    if (!assessment->cells->len)
        return;
    for (size_t turn = 0; turn < G_N_ELEMENTS(order); turn++) {
        view_add(
            view,
            (Item){.key = g_strdup(headings[order[turn]]), .is_heading = true, .assessment = assessment});
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            Item item = {.data = cell,
                         .assessment = assessment,
                         .test = cell->test,
                         .config = cell->environment->config,
                         .environment = cell->environment};
            if (cell->state == order[turn])
                add_cell_item(app, view, item, NULL);
        }
    }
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
    g_autofree char *state = phrase_cell(item->data);
    page_field(page, "evidence", state);
    describe_cell(app, item, page);
}

static const ViewOps view_of_cells = {
    .load = load_cells,
    .draw_item = draw_cell_item,
    .describe = describe_cell_item,
    .hints = (const Action[]){ACTION_CLOSE, ACTION_PANE, ACTION_FILTER, ACTION_VERIFY, ACTION_NARROW,
                              ACTION_REMOVE, ACTION_EDIT, ACTION_NONE},
};

void cells_view_open(App *app, const Assessment *assessment)
{
    if (assessment->cells->len)
        app_push(app, view_new(&view_of_cells, assessment->entry->id,
                               (const char *const[]){assessment->entry->id, NULL}));
    else
        app_say(app, STYLE_WARN, "It covers no known test.");
}
