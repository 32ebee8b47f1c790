#include "report/text/compare_report.h"

#include "report/json_parts.h"
#include "report/term.h"

#include <stdio.h>

void compare_print_text(const Comparison *comparison)
{
    if (comparison->mismatch)
        term_put(STYLE_BAD, "%s mismatch", mismatch_name(comparison->mismatch));
    else
        term_put(comparison->elements ? STYLE_GOOD : STYLE_WARN, "ok");
    term_line(STYLE_PLAIN, ": %s", comparison->description);
}

void compare_print_json(const Comparison *comparison)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_bool(root, "ok", !comparison->mismatch);
    json_set_text(root, "mismatch", mismatch_name(comparison->mismatch));
    json_set_text(root, "message", comparison->description);
    json_set_int(root, "elements", (gint64)comparison->elements);
    json_set_int(root, "differing", (gint64)comparison->differing);
    json_print(root);
}

static void put_cell(const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    /* A row that starts with # is a comment. */
    bool quoted = g_string_replace(cell, "\"", "\"\"", 0) || *text == '#';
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
