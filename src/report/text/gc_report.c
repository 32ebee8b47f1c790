#include "report/text/gc_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"

static void print_collected(const GcReport *report, const Collected *collected, const char *place)
{
    g_autofree char *results = phrase_count(collected->results_removed, "result", "results");
    term_put(STYLE_PLAIN, "%s %s", report->dry_run ? "Would remove" : "Removed", results);
    if (place)
        term_put(STYLE_PLAIN, " from %s", place);
    term_line(STYLE_PLAIN, ". Runs: %u removed, %u trimmed, %u left. No verdict changes.",
              collected->runs_removed, collected->runs_trimmed, collected->runs_left);
}

void gc_print_text(const GcReport *report)
{
    print_collected(report, &report->here, NULL);
    if (report->remote)
        print_collected(report, &report->there, report->remote);
}

static void add_collected(Json *object, const Collected *collected)
{
    json_set_int(object, "results_removed", (gint64)collected->results_removed);
    json_set_int(object, "runs_removed", collected->runs_removed);
    json_set_int(object, "runs_trimmed", collected->runs_trimmed);
    json_set_int(object, "runs_left", collected->runs_left);
}

void gc_print_json(const GcReport *report)
{
    g_autoptr(Json) root = json_object_new_object();
    add_collected(root, &report->here);
    if (report->remote)
        add_collected(json_add_object(root, "remote"), &report->there);
    json_print(root);
}
