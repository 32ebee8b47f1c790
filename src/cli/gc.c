#include "cli/command.h"

#include "ops/share/gc.h"
#include "report/json_parts.h"
#include "report/phrases.h"

static void print_text(const Collected *collected, bool dry_run)
{
    g_autofree char *results = phrase_count(collected->results_removed, "result", "results");
    term_line(STYLE_PLAIN, "%s %s. Runs: %u removed, %u trimmed, %u left. No verdict changes.",
              dry_run ? "Would remove" : "Removed", results, collected->runs_removed, collected->runs_trimmed,
              collected->runs_left);
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    guint keep = STABILITY_WINDOW;
    if (!invocation_parse_count(invocation->flags.keep, "keep", &keep, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    Collected collected;
    if (!project || !gc_history(project, keep, invocation->flags.dry_run, &collected, error))
        return EXIT_BAD_INPUT;
    if (!invocation_wants(invocation, "json")) {
        print_text(&collected, invocation->flags.dry_run);
        return EXIT_FINE;
    }
    g_autoptr(Json) root = json_object_new_object();
    json_set_int(root, "results_removed", (gint64)collected.results_removed);
    json_set_int(root, "runs_removed", collected.runs_removed);
    json_set_int(root, "runs_trimmed", collected.runs_trimmed);
    json_set_int(root, "runs_left", collected.runs_left);
    json_print(root);
    return EXIT_FINE;
}

const Command command_gc = {
    .name = "gc",
    .usage = "",
    .summary = "trim old runs from the history",
    .details = "Keeps the newest runs of each config whole, and of older runs only the results that still\n"
               "matter. It never changes a verdict.",
    .flags = "keep dry-run",
    .formats = "text json",
    .run = run,
};
