#include "report/text/matrix_report.h"

#include "base/text.h"
#include "report/escape.h"
#include "report/json_parts.h"
#include "report/term.h"

#include <stdio.h>

enum { PART_COUNT = 4, GAP = 2, MOST_LABEL = 48 };

static const struct {
    const char *sign;
    const char *word;
    Style style;
} parts[PART_COUNT] = {{.sign = "✓", .word = "passing", .style = STYLE_GOOD},
                       {.sign = "✗", .word = "failing", .style = STYLE_BAD},
                       {.sign = "m", .word = "masked", .style = STYLE_WARN},
                       {.sign = "?", .word = "never run", .style = STYLE_DIM}};

static guint part_of(const Square *square, int part)
{
    if (!square)
        return 0;
    const guint counts[PART_COUNT] = {square->passing, square->failing, square->masked, square->never_run};
    return counts[part];
}

char *matrix_square_signs(const Square *square)
{
    GString *text = g_string_new(NULL);
    for (int part = 0; part < PART_COUNT; part++)
        if (part_of(square, part))
            g_string_append_printf(text, "%s%u%s", text->len ? " " : "", part_of(square, part),
                                   parts[part].sign);
    return g_string_free(text, FALSE);
}

char *matrix_square_words(const Square *square)
{
    GString *text = g_string_new(NULL);
    for (int part = 0; part < PART_COUNT; part++)
        if (part_of(square, part))
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", part_of(square, part),
                                   parts[part].word);
    return g_string_free(text, FALSE);
}

size_t matrix_column_width(const Matrix *matrix, guint column)
{
    size_t width = text_width(matrix->columns->pdata[column]);
    for (guint row = 0; row < matrix->rows->len; row++) {
        g_autofree char *text = matrix_square_signs(matrix_square(matrix, row, column));
        width = MAX(width, text_width(text));
    }
    return width + GAP;
}

static void print_square(const Square *square, size_t width)
{
    size_t end = term_column() + width;
    for (int part = 0; part < PART_COUNT; part++)
        if (part_of(square, part))
            term_put(parts[part].style, "%u%s ", part_of(square, part), parts[part].sign);
    term_pad(STYLE_DIM, square ? "" : "·", end - term_column());
}

/* The columns from `first` to before `end`, and the rows that have a test in one of them. */
static void print_band(const Matrix *matrix, const size_t *widths, size_t label_width, guint first, guint end)
{
    term_pad(STYLE_DIM, matrix->query.row_key, label_width);
    for (guint column = first; column < end; column++)
        term_pad(STYLE_BOLD, matrix->columns->pdata[column], widths[column]);
    term_newline();
    for (guint row = 0; row < matrix->rows->len; row++) {
        guint column = first;
        while (column < end && !matrix_square(matrix, row, column))
            column++;
        if (column == end)
            continue;
        g_autofree char *label = text_summary(matrix->rows->pdata[row], MOST_LABEL);
        term_pad(STYLE_BOLD, label, label_width);
        for (column = first; column < end; column++)
            print_square(matrix_square(matrix, row, column), widths[column]);
        term_newline();
    }
    term_newline();
}

void matrix_print_text(const Matrix *matrix)
{
    size_t label_width = text_width(matrix->query.row_key) + GAP;
    for (guint row = 0; row < matrix->rows->len; row++)
        label_width = MAX(label_width, MIN(text_width(matrix->rows->pdata[row]), MOST_LABEL) + GAP);
    g_autofree size_t *widths = g_new(size_t, matrix->columns->len + 1);
    for (guint column = 0; column < matrix->columns->len; column++)
        widths[column] = matrix_column_width(matrix, column);
    /* A grid that is wider than the screen goes on in bands below. */
    guint first = 0;
    while (first < matrix->columns->len) {
        size_t used = label_width + widths[first];
        guint end = first + 1;
        while (end < matrix->columns->len && used + widths[end] <= term_columns()) {
            used += widths[end];
            end++;
        }
        print_band(matrix, widths, label_width, first, end);
        first = end;
    }
    for (int part = 0; part < PART_COUNT; part++)
        term_put(parts[part].style, "%s %s  ", parts[part].sign, parts[part].word);
    term_line(STYLE_DIM, "· no test");
}

static void put_markdown_cell(const char *text)
{
    g_autofree char *escaped = markdown_escape(text);
    printf(" %s |", escaped);
}

void matrix_print_markdown(const Matrix *matrix)
{
    putchar('|');
    put_markdown_cell(matrix->query.row_key);
    for (guint column = 0; column < matrix->columns->len; column++)
        put_markdown_cell(matrix->columns->pdata[column]);
    printf("\n|");
    for (guint column = 0; column <= matrix->columns->len; column++)
        printf("---|");
    for (guint row = 0; row < matrix->rows->len; row++) {
        printf("\n|");
        put_markdown_cell(matrix->rows->pdata[row]);
        for (guint column = 0; column < matrix->columns->len; column++) {
            g_autofree char *text = matrix_square_signs(matrix_square(matrix, row, column));
            put_markdown_cell(text);
        }
    }
    printf("\n\n");
    for (int part = 0; part < PART_COUNT; part++)
        printf("%s %s, ", parts[part].sign, parts[part].word);
    puts("empty: no test");
}

void matrix_print_csv(const Matrix *matrix)
{
    csv_put(matrix->query.row_key, CSV_FIRST);
    for (guint column = 0; column < matrix->columns->len; column++)
        csv_put(matrix->columns->pdata[column], CSV_LATER);
    putchar('\n');
    for (guint row = 0; row < matrix->rows->len; row++) {
        csv_put(matrix->rows->pdata[row], CSV_FIRST);
        for (guint column = 0; column < matrix->columns->len; column++) {
            g_autofree char *text = matrix_square_words(matrix_square(matrix, row, column));
            csv_put(text_or(text, NULL), CSV_LATER);
        }
        putchar('\n');
    }
}

Json *matrix_to_json(const Matrix *matrix)
{
    Json *root = json_object_new_object();
    json_set_text(root, "rows", matrix->query.row_key);
    json_set_text(root, "cols", matrix->query.column_key);
    Json *cells = json_add_array(root, "cells");
    for (guint row = 0; row < matrix->rows->len; row++) {
        for (guint column = 0; column < matrix->columns->len; column++) {
            const Square *square = matrix_square(matrix, row, column);
            if (!square)
                continue;
            Json *cell = json_append_object(cells);
            json_set_text(cell, "row", matrix->rows->pdata[row]);
            json_set_text(cell, "col", matrix->columns->pdata[column]);
            json_set_int(cell, "passing", square->passing);
            json_set_int(cell, "failing", square->failing);
            json_set_int(cell, "skipped", square->skipped);
            json_set_int(cell, "masked", square->masked);
            json_set_int(cell, "never_run", square->never_run);
        }
    }
    return root;
}

void matrix_print_json(const Matrix *matrix)
{
    g_autoptr(Json) root = matrix_to_json(matrix);
    json_print(root);
}
