#include "cli/command.h"

#include "report/html/overview_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project_with_history(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    g_autoptr(Overview) overview = overview_new(project);
    bool wants_html = invocation_wants(invocation, "html");
    if (wants_html && !overview_add_details(overview, error))
        return EXIT_BAD_INPUT;
    if (!project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    if (wants_html)
        overview_print_html(overview);
    else if (invocation_wants(invocation, "json"))
        overview_print_json(overview);
    else
        overview_print_markdown(overview);
    return EXIT_FINE;
}

const Command command_report = {
    .name = "report",
    .usage = "",
    .summary = "print the verdicts, heat maps and masked tests over time as one page",
    .details = "The HTML page needs no other file and no network:\n"
               "  unskip report --format html >report.html",
    .formats = "markdown html json",
    .run = run,
};
