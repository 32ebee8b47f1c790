#include "cli/sharing.h"

#include "model/judge/evidence.h"
#include "ops/share/gc_remote.h"
#include "report/text/gc_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    GcOptions options = {.keep = STABILITY_WINDOW, .dry_run = invocation->flags.dry_run};
    if (!invocation_parse_count(invocation->flags.keep, "keep", &options.keep, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_autoptr(Remote) remote = NULL;
    if (!project || !sharing_open_if_asked(invocation, project, &remote, error))
        return EXIT_BAD_INPUT;
    GcReport report = {.remote = remote ? remote->label : NULL, .dry_run = options.dry_run};
    if (remote && !gc_remote(project, remote, options, &report.there, error))
        return EXIT_BAD_INPUT;
    if (!gc_history(project, options, &report.here, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        gc_print_json(&report);
    else
        gc_print_text(&report);
    return EXIT_FINE;
}

const Command command_gc = {
    .name = "gc",
    .usage = "",
    .summary = "trim old runs from the history",
    .details = "Keeps the newest runs of each config whole, and of older runs only the results that still\n"
               "matter. It never changes a verdict.",
    .flags = "keep dry-run push-trimming remote",
    .formats = "text json",
    .run = run,
};
