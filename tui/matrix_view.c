#include "tui/matrix_view.h"

#include "base/text.h"
#include "report/text/matrix_report.h"
#include "tui/details.h"
#include "tui/matrix_grid.h"
#include "tui/square_view.h"

enum { ROW_KEY, COLUMN_KEY, CONFIG };
enum { GUTTER = 3, MOST_LABEL_WIDTH = 21, MOST_COLUMN_WIDTH = 18 };

static MatrixTally *start_tally(App *app, char *const *words)
{
    MatrixQuery query = {
        .row_key = words[ROW_KEY],
        .column_key = words[COLUMN_KEY],
        .config = g_intern_string(words[CONFIG]),
        .keeps_tests = true,
    };
    return matrix_tally_new(app->judgement->index, &query, NULL);
}

static void choose_defaults(App *app, View *view)
{
    const GPtrArray *keys = cell_lookup_keys(app->lookup);
    const History *history = app->project->history;
    const char *config = history_run(history, history_run_count(history) - 1)->config;
    view->subject = g_strdupv((char *[]){keys->pdata[0], keys->pdata[1], (char *)config, NULL});
}

static int compare_sizes(const void *a, const void *b, void *sizes)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(sizes, *(char *const *)b)) -
           GPOINTER_TO_INT(g_hash_table_lookup(sizes, *(char *const *)a));
}

/* Few columns fit, so those with the most rows come first. Numbers keep their order. */
static void sort_columns(Matrix *matrix)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    for (guint column = 0;
         column < matrix->columns->len && !g_ascii_isdigit(*(char *)matrix->columns->pdata[0]); column++) {
        int size = 0;
        for (guint row = 0; row < matrix->rows->len; row++)
            if (matrix_square(matrix, row, column))
                size++;
        g_hash_table_insert(sizes, matrix->columns->pdata[column], GINT_TO_POINTER(size));
    }
    g_ptr_array_sort_with_data(matrix->columns, compare_sizes, sizes);
}

static bool prepare(App *app, View *view)
{
    if (!history_run_count(app->project->history))
        return false;
    if (!view->subject) {
        choose_defaults(app, view);
        return true;
    }
    MatrixGrid *grid = view->state;
    if (!grid) {
        grid = g_new0(MatrixGrid, 1);
        grid->tally = start_tally(app, view->subject);
        view->state = grid;
        return grid->tally != NULL;
    }
    if (matrix_tally_count_next_test(grid->tally))
        return true;
    grid->matrix = matrix_tally_take(grid->tally);
    g_clear_pointer(&grid->tally, matrix_tally_free);
    return false;
}

static void load(App *app, View *view)
{
    if (!history_run_count(app->project->history)) {
        explain_no_history(view->notice);
        return;
    }
    MatrixGrid *grid = view->state;
    Matrix *matrix = grid->matrix;
    page_line(view->notice, 0);
    page_put(view->notice, STYLE_PLAIN,
             "No test of %s has both '%s' and '%s'. Press r or c for another facet, or C for another config.",
             view->subject[CONFIG], view->subject[ROW_KEY], view->subject[COLUMN_KEY]);
    if (!matrix)
        return;
    sort_columns(matrix);
    grid->label_width = (int)(strlen(view->subject[ROW_KEY]) + strlen(view->subject[COLUMN_KEY])) + 5;
    grid->widths = g_new0(int, matrix->columns->len + 1);
    for (guint row = 0; row < matrix->rows->len; row++) {
        view_add(view, (Item){.key = g_strdup(matrix->rows->pdata[row]),
                              .text = g_strdup(matrix->rows->pdata[row]),
                              .kind = (int)row});
        grid->label_width =
            MAX(grid->label_width, MIN(screen_text_width(matrix->rows->pdata[row]) + 1, MOST_LABEL_WIDTH));
    }
    view->column = MAX(MIN(view->column, (int)matrix->columns->len - 1), 0);
}

static void unload(View *view)
{
    MatrixGrid *grid = view->state;
    g_clear_pointer(&grid->tally, matrix_tally_free);
    g_clear_pointer(&grid->matrix, matrix_free);
    g_free(grid->widths);
    g_free(grid);
}

static int column_width(const MatrixGrid *grid, int column)
{
    if (!grid->widths[column])
        grid->widths[column] = MIN((int)matrix_column_width(grid->matrix, (guint)column), MOST_COLUMN_WIDTH);
    return grid->widths[column];
}

static void draw_header(App *app G_GNUC_UNUSED, View *view, Pen *pen)
{
    const MatrixGrid *grid = view->state;
    int first = view->column;
    int room = pen->end - pen->x - GUTTER - grid->label_width - column_width(grid, first) - 1;
    while (first > view->first_column && column_width(grid, first - 1) <= room) {
        first--;
        room -= column_width(grid, first);
    }
    view->first_column = first;
    g_autofree char *corner =
        g_strdup_printf("%*s%s ╲ %s", GUTTER, "", view->subject[ROW_KEY], view->subject[COLUMN_KEY]);
    pen_column(pen, STYLE_DIM, corner, GUTTER + grid->label_width - 1);
    pen_put(pen, STYLE_COMMAND, first ? "‹" : " ");
    for (int column = first; column < (int)grid->matrix->columns->len; column++) {
        if (column > view->column && pen->x + column_width(grid, column) >= pen->end) {
            pen_put(pen, STYLE_COMMAND, "›");
            return;
        }
        pen->ground = column == view->column ? GROUND_IDLE_CURSOR : GROUND_PLAIN;
        pen_put(pen, STYLE_PLAIN, " ");
        pen_column(pen, STYLE_BOLD, grid->matrix->columns->pdata[column], column_width(grid, column) - 1);
        pen->ground = GROUND_PLAIN;
    }
}

static Style heat_of(const Square *square)
{
    if (!square || !(square->passing + square->failing))
        return square && square->masked ? STYLE_COMMAND : STYLE_DIM;
    if (!square->failing)
        return STYLE_GOOD;
    return square->passing ? STYLE_WARN : STYLE_BAD;
}

static void draw_item(App *app G_GNUC_UNUSED, View *view, const Item *item, Pen *pen)
{
    const MatrixGrid *grid = view->state;
    bool is_current_row = item == view_current(view);
    pen_column(pen, is_current_row ? STYLE_BOLD : STYLE_PLAIN, item->key, grid->label_width);
    for (int column = view->first_column;
         column < (int)grid->matrix->columns->len &&
         (column <= view->column || pen->x + column_width(grid, column) < pen->end);
         column++) {
        const Square *square = matrix_square(grid->matrix, (guint)item->kind, (guint)column);
        bool is_current = is_current_row && column == view->column;
        g_autofree char *counts = matrix_square_signs(square);
        pen_put(pen, STYLE_BOLD, is_current ? "[" : " ");
        pen->ground = is_current ? GROUND_CURSOR : GROUND_HEAT;
        Pen inner = {.y = pen->y,
                     .x = pen->x,
                     .end = MIN(pen->end, pen->x + column_width(grid, column) - 2),
                     .ground = pen->ground};
        pen_put(&inner, heat_of(square), text_or(counts, "·"));
        pen_fill(&inner, heat_of(square), " ");
        *pen = (Pen){.y = pen->y, .x = inner.x, .end = pen->end};
        pen_put(pen, STYLE_BOLD, is_current ? "]" : " ");
    }
}

static void describe(App *app, View *view, const Item *item, Page *page)
{
    const Matrix *matrix = ((MatrixGrid *)view->state)->matrix;
    g_autofree char *counts =
        matrix_square_words(matrix_square(matrix, (guint)item->kind, (guint)view->column));
    page_line(page, 0);
    page_put(page, STYLE_BOLD, "%s=%s %s=%s", view->subject[ROW_KEY], item->key, view->subject[COLUMN_KEY],
             (char *)matrix->columns->pdata[view->column]);
    if (app->judgement->configs->len > 1)
        page_put(page, STYLE_BOLD, " config=%s", view->subject[CONFIG]);
    page_put(page, STYLE_PLAIN, ": %s", text_or(counts, "no test"));
    page_say(page, STYLE_DIM, "✓ passing  ✗ failing  m masked by a skip  ? never run  · no test");
}

static void open_square(App *app, View *view, const Item *item)
{
    const Matrix *matrix = ((MatrixGrid *)view->state)->matrix;
    const char *words[] = {item->key, matrix->columns->pdata[view->column], NULL};
    g_autofree char *title = g_strdup_printf("%s × %s", words[0], words[1]);
    if (matrix_square(matrix, (guint)item->kind, (guint)view->column))
        app_push(app, view_new(&view_of_square, title, words));
    else
        app_say(app, STYLE_WARN, "No test is in that square.");
}

static void step_through(View *view, int word, const GPtrArray *choices)
{
    guint index = 0;
    g_ptr_array_find_with_equal_func((GPtrArray *)choices, view->subject[word], g_str_equal, &index);
    const char *next = choices->pdata[(index + 1) % choices->len];
    int other_axis = word == ROW_KEY ? COLUMN_KEY : ROW_KEY;
    if (word != CONFIG && g_str_equal(next, view->subject[other_axis]))
        next = choices->pdata[(index + 2) % choices->len];
    view_unload(view);
    g_free(view->subject[word]);
    view->subject[word] = g_strdup(next);
}

static bool act(App *app, View *view, Action action)
{
    if (view->items->len && (action == ACTION_LEFT || action == ACTION_RIGHT)) {
        const MatrixGrid *grid = view->state;
        int column = action == ACTION_LEFT ? view->column - 1 : view->column + 1;
        view->column = MAX(MIN(column, (int)grid->matrix->columns->len - 1), 0);
        view_move_to(view, view->cursor);
    } else if (view->subject && action == ACTION_CONFIG && app->judgement->configs->len < 2) {
        app_say(app, STYLE_WARN, "There is only one config.");
    } else if (view->subject && action >= ACTION_ROWS && action <= ACTION_CONFIG) {
        step_through(view, (int)(action - ACTION_ROWS),
                     action == ACTION_CONFIG ? app->judgement->configs : cell_lookup_keys(app->lookup));
    } else {
        return false;
    }
    return true;
}

static void visit_cells(const void *state, const Item *item, CellVisitor visit, void *data)
{
    const Matrix *matrix = ((const MatrixGrid *)state)->matrix;
    for (guint column = 0; column < matrix->columns->len; column++) {
        const Square *square = matrix_square(matrix, (guint)item->kind, column);
        for (guint i = 0; square && i < square->tests->len; i++)
            visit(data, g_array_index(square->tests, guint32, i), matrix->query.config);
    }
}

const ViewOps view_of_matrix = {
    .prepare = prepare,
    .load = load,
    .unload = unload,
    .draw_item = draw_item,
    .draw_header = draw_header,
    .describe = describe,
    .open = open_square,
    .act = act,
    .visit_cells = visit_cells,
    .hints = (const Action[]){ACTION_OPEN, ACTION_ROWS, ACTION_COLUMNS, ACTION_CONFIG, ACTION_FILTER,
                              ACTION_QUIT, ACTION_NONE},
    .has_small_details = true,
    .draws_cursor = true,
};
