#include "report/html/heat_map.h"

#include "report/html/html.h"
#include "report/text/matrix_report.h"

typedef enum { HEAT_PASSING, HEAT_MIXED, HEAT_FAILING, HEAT_MASKED, HEAT_UNRUN, HEAT_COUNT } Heat;

static const struct {
    const char *class;
    const char *example;
    const char *meaning;
} heats[HEAT_COUNT] = {
    [HEAT_PASSING] = {.class = "good", .example = "3✓", .meaning = "passing"},
    [HEAT_MIXED] = {.class = "mixed", .example = "2✓ 1✗", .meaning = "some failing"},
    [HEAT_FAILING] = {.class = "bad", .example = "3✗", .meaning = "failing, expected or not"},
    [HEAT_MASKED] = {.class = "masked", .example = "3m", .meaning = "masked: not run, under a skip entry"},
    [HEAT_UNRUN] = {.class = "unrun", .example = "3?", .meaning = "never run, under no entry"},
};

static Heat heat_of(const Square *square)
{
    if (square->failing)
        return square->passing ? HEAT_MIXED : HEAT_FAILING;
    if (square->masked)
        return HEAT_MASKED;
    return square->passing ? HEAT_PASSING : HEAT_UNRUN;
}

static bool has_trouble(const Matrix *matrix, guint row)
{
    for (guint column = 0; column < matrix->columns->len; column++) {
        const Square *square = matrix_square(matrix, row, column);
        if (square && (square->failing || square->masked))
            return true;
    }
    return false;
}

static void print_square(const Matrix *matrix, guint row, guint column)
{
    const Square *square = matrix_square(matrix, row, column);
    if (!square) {
        html_put("<td></td>");
        return;
    }
    Square ran = {.passing = square->passing, .failing = square->failing};
    Square idle = {.masked = square->masked, .never_run = square->never_run};
    g_autofree char *words = matrix_square_words(square);
    g_autofree char *above = matrix_square_signs(&ran);
    g_autofree char *below = matrix_square_signs(&idle);
    html_put("<td class='%s' title='%s, %s %s: %s'>%s <small>%s</small></td>", heats[heat_of(square)].class,
             (char *)matrix->rows->pdata[row], matrix->query.column_key,
             (char *)matrix->columns->pdata[column], words, above, below);
}

static void print_grid(const Matrix *matrix)
{
    html_put("<div class='scroll' tabindex='0'><table class='heat'><thead><tr><th scope='col'>%s</th>",
             matrix->query.row_key);
    for (guint column = 0; column < matrix->columns->len; column++)
        html_put("<th scope='col'><span title='%s'>%s</span></th>", (char *)matrix->columns->pdata[column],
                 (char *)matrix->columns->pdata[column]);
    html_put("</tr></thead><tbody>\n");
    for (guint row = 0; row < matrix->rows->len; row++) {
        html_put("<tr data-kind='%s'><th scope='row' title='%s'>%s</th>",
                 has_trouble(matrix, row) ? "trouble" : "fine", (char *)matrix->rows->pdata[row],
                 (char *)matrix->rows->pdata[row]);
        for (guint column = 0; column < matrix->columns->len; column++)
            print_square(matrix, row, column);
        html_put("</tr>\n");
    }
    html_put("</tbody></table></div>\n");
}

void html_print_heat_map(const HeatMap *map)
{
    const MatrixQuery *query = &map->query;
    html_put("<section id='%s'><h2>%s × %s</h2>\n", query->column_key, query->row_key, query->column_key);
    if (!map->matrix) {
        html_put("<p class='dim'>Nothing to show: %s.</p></section>\n", map->why_empty);
        return;
    }
    html_put("<p class='dim'>Each square counts the newest result of its tests in each config. "
             "An empty one has no test.");
    if (map->note)
        html_put(" %s.", map->note);
    html_put("</p><ul class='legend'>");
    for (Heat heat = 0; heat < HEAT_COUNT; heat++)
        html_put("<li><span class='chip %s'>%s</span> %s</li>", heats[heat].class, heats[heat].example,
                 heats[heat].meaning);
    html_put(
        "</ul><form data-search='th'><input type='search' aria-label='Find an op' placeholder='Find an op'>"
        "<select aria-label='Which ops'><option value=''>All ops</option>"
        "<option value='trouble'>With failing or masked tests</option></select><output></output></form>\n");
    print_grid(map->matrix);
    html_put("</section>\n");
}
