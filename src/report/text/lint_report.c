#include "report/text/lint_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"

void lint_print_text(const GArray *flaws)
{
    for (guint i = 0; i < flaws->len; i++) {
        const Flaw *flaw = &g_array_index(flaws, Flaw, i);
        term_put(STYLE_PLAIN, "%s:%u: ", flaw->entry->source.file, flaw->entry->source.line);
        term_put(STYLE_WARN, "%s", lint_names[flaw->kind]);
        term_line(STYLE_PLAIN, ": %s", flaw->message);
    }
    g_autofree char *count = phrase_count(flaws->len, "finding", "findings");
    term_line(flaws->len ? STYLE_BAD : STYLE_GOOD, "%s", flaws->len ? count : "ok: no findings");
}

void lint_print_json(const GArray *flaws)
{
    g_autoptr(Json) root = json_object_new_object();
    Json *findings = json_add_array(root, "findings");
    for (guint i = 0; i < flaws->len; i++) {
        const Flaw *flaw = &g_array_index(flaws, Flaw, i);
        Json *object = json_append_object(findings);
        json_set_text(object, "kind", lint_names[flaw->kind]);
        json_set_text(object, "file", flaw->entry->source.file);
        json_set_int(object, "line", flaw->entry->source.line);
        json_set_text(object, "entry", flaw->entry->id);
        json_set_text(object, "message", flaw->message);
    }
    json_print(root);
}
