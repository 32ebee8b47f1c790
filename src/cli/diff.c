#include "cli/command.h"

#include "report/text/diff_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project_with_history(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    const Run *before = diff_find_run(project, invocation->arguments[0], error);
    if (!before)
        return EXIT_BAD_INPUT;
    const Run *after = diff_find_run(project, invocation->arguments[1], error);
    if (!after)
        return EXIT_BAD_INPUT;
    g_autoptr(Diff) diff = diff_runs(project, before, after, error);
    if (!diff)
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        diff_print_json(diff);
    else
        diff_print_text(diff, invocation->flags.output.all);
    return EXIT_FINE;
}

const Command command_diff = {
    .name = "diff",
    .usage = "RUN RUN",
    .summary = "show what changed between two runs",
    .details = "Lists the tests that regressed or were fixed, grouped by cause, and those that were added,\n"
               "removed, skipped or unskipped. A RUN is a name or a number from `unskip runs`.",
    .flags = "all",
    .formats = "text json",
    .least_arguments = 2,
    .most_arguments = 2,
    .run = run,
};
