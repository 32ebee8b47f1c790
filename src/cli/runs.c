#include "cli/command.h"

#include "report/text/runs_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project_with_history(invocation, error);
    if (!project || !project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        runs_print_json(project->history);
    else
        runs_print_text(project->history, invocation->flags.output.all);
    return EXIT_FINE;
}

const Command command_runs = {
    .name = "runs",
    .usage = "",
    .summary = "list the stored runs",
    .details = "Lists the runs, oldest first, with their numbers, counts and tags.",
    .flags = "all",
    .formats = "text json",
    .run = run,
};
