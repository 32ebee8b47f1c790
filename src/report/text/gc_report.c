#include "report/text/gc_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"

void gc_print_text(const Collected *collected, bool dry_run)
{
    g_autofree char *results = phrase_count(collected->results_removed, "result", "results");
    term_line(STYLE_PLAIN, "%s %s. Runs: %u removed, %u trimmed, %u left. No verdict changes.",
              dry_run ? "Would remove" : "Removed", results, collected->runs_removed, collected->runs_trimmed,
              collected->runs_left);
}

void gc_print_json(const Collected *collected)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_int(root, "results_removed", (gint64)collected->results_removed);
    json_set_int(root, "runs_removed", collected->runs_removed);
    json_set_int(root, "runs_trimmed", collected->runs_trimmed);
    json_set_int(root, "runs_left", collected->runs_left);
    json_print(root);
}
