#include "report/text/catalog_report.h"

#include "report/term.h"

#include <stdio.h>

static void put_cell(const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    /* A row that starts with # is a comment. */
    bool is_like_comment = *text == '#';
    guint quotes = g_string_replace(cell, "\"", "\"\"", 0);
    bool quoted = quotes > 0 || is_like_comment;
    term_put(STYLE_PLAIN, quoted ? "\"%s\"" : "%s", cell->str);
    putchar('\t');
}

void catalog_print(const GPtrArray *rows)
{
    puts("case\top\tdtype\topset");
    for (guint i = 0; i < rows->len; i++) {
        const CatalogRow *row = rows->pdata[i];
        put_cell(row->name);
        put_cell(row->op);
        put_cell(row->dtypes);
        term_line(STYLE_PLAIN, "%" G_GINT64_FORMAT, row->opset);
    }
}
