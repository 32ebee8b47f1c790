#include "cli/command.h"

#include "model/judge/evidence.h"
#include "ops/share/gc.h"
#include "report/text/gc_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    guint keep = STABILITY_WINDOW;
    if (!invocation_parse_count(invocation->flags.keep, "keep", &keep, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    Collected collected;
    if (!project || !gc_history(project, keep, invocation->flags.dry_run, &collected, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        gc_print_json(&collected);
    else
        gc_print_text(&collected, invocation->flags.dry_run);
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
