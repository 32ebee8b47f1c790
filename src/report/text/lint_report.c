#include "report/text/lint_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"

static void print_flaw(const Flaw *flaw, Style style, const char *label)
{
    term_put(STYLE_PLAIN, "%s:%u: ", flaw->entry->source.file, flaw->entry->source.line);
    term_put(style, "%s", label);
    term_line(STYLE_PLAIN, ": %s", flaw->message);
}

static void print_unchecked(const GArray *unchecked, const char *program, bool all)
{
    for (guint i = 0; all && i < unchecked->len; i++)
        print_flaw(&g_array_index(unchecked, Flaw, i), STYLE_DIM, "unchecked");
    g_autofree char *count = phrase_count(unchecked->len, "entry", "entries");
    term_put(STYLE_DIM, "The facets of %s cannot be checked until their tests or samples have run", count);
    if (!all)
        term_put(STYLE_DIM, "; `%s lint --all` lists them", program);
    term_line(STYLE_DIM, ".");
}

void lint_print_text(const Lint *lint, const char *program, bool all)
{
    const GArray *flaws = lint->flaws;
    for (guint i = 0; i < flaws->len; i++) {
        const Flaw *flaw = &g_array_index(flaws, Flaw, i);
        print_flaw(flaw, STYLE_WARN, lint_names[flaw->kind]);
    }
    if (lint->unchecked->len)
        print_unchecked(lint->unchecked, program, all);
    g_autofree char *count = phrase_count(flaws->len, "finding", "findings");
    term_line(flaws->len ? STYLE_BAD : STYLE_GOOD, "%s", flaws->len ? count : "ok: no findings");
}

static void add_flaws(Json *array, const GArray *flaws)
{
    for (guint i = 0; i < flaws->len; i++) {
        const Flaw *flaw = &g_array_index(flaws, Flaw, i);
        Json *object = json_append_object(array);
        json_set_text(object, "kind", lint_names[flaw->kind]);
        json_set_text(object, "file", flaw->entry->source.file);
        json_set_int(object, "line", flaw->entry->source.line);
        json_set_text(object, "entry", flaw->entry->id);
        json_set_text(object, "message", flaw->message);
    }
}

void lint_print_json(const Lint *lint)
{
    g_autoptr(Json) root = json_object_new_object();
    add_flaws(json_add_array(root, "findings"), lint->flaws);
    add_flaws(json_add_array(root, "unchecked"), lint->unchecked);
    json_print(root);
}
