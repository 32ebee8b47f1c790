#include "tui/square_view.h"

#include "tui/cells_view.h"
#include "tui/details.h"
#include "tui/matrix_grid.h"

static void add_covering(App *app, View *view, const Square *square, const char *config)
{
    g_autofree bool *is_inside = g_new0(bool, history_test_end(app->project->history));
    for (guint i = 0; i < square->tests->len; i++)
        is_inside[g_array_index(square->tests, guint32, i)] = true;
    for (guint e = 0; e < app->judgement->assessments->len; e++) {
        const Assessment *assessment = judgement_at(app->judgement, e);
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (is_inside[cell->test] && cell->environment->config == config) {
                add_entry_item(view, assessment);
                break;
            }
        }
    }
}

static View *matrix_below(const App *app)
{
    return app->tabs[app->tab]->pdata[0];
}

static bool prepare_square(App *app, View *view G_GNUC_UNUSED)
{
    return view_step(app, matrix_below(app), app->lookup);
}

static void load_square(App *app, View *view)
{
    const MatrixGrid *grid = matrix_below(app)->state;
    page_say(view->notice, STYLE_PLAIN, "No test is in this square any more; q goes back.");
    if (!grid || !grid->matrix)
        return;
    const Matrix *matrix = grid->matrix;
    const Square *square = matrix_find_square(matrix, view->subject[0], view->subject[1]);
    if (!square)
        return;
    view_add(view, (Item){.key = g_strdup("entries"), .is_heading = true});
    add_covering(app, view, square, matrix->query.config);
    view_add(view, (Item){.key = g_strdup("tests"), .is_heading = true});
    for (guint i = 0; i < square->tests->len; i++)
        add_cell_item(
            app, view,
            (Item){.test = g_array_index(square->tests, guint32, i), .config = matrix->query.config}, NULL);
}

static void draw_member(App *app, View *view G_GNUC_UNUSED, const Item *item, Pen *pen)
{
    if (item->is_heading && item->members > 1)
        pen_put(pen, STYLE_BOLD, item->key);
    else if (item->is_heading)
        pen_put(pen, STYLE_BOLD, item[1].test ? "test" : "entry");
    else if (item->test)
        draw_cell(app, item, pen);
    else
        draw_entry(item->assessment, pen);
}

static void describe_member(App *app, View *view G_GNUC_UNUSED, const Item *item, Page *page)
{
    if (item->test)
        describe_cell(app, item, page);
    else if (item->assessment)
        describe_entry(app, item->assessment, page);
}

static void open_member(App *app, View *view G_GNUC_UNUSED, const Item *item)
{
    if (item->assessment)
        cells_view_open(app, item->assessment);
    else
        app->details_have_focus = true;
}

const ViewOps view_of_square = {
    .prepare = prepare_square,
    .load = load_square,
    .draw_item = draw_member,
    .describe = describe_member,
    .open = open_member,
    .hints = (const Action[]){ACTION_CLOSE, ACTION_PANE, ACTION_VERIFY, ACTION_REMOVE, ACTION_NARROW,
                              ACTION_FILTER, ACTION_EDIT, ACTION_NONE},
};
