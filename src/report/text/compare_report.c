#include "report/text/compare_report.h"

#include "report/json_parts.h"
#include "report/term.h"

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
