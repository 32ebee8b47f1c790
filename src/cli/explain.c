#include "cli/command.h"

#include "report/text/explain_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    g_autoptr(Explanation) explanation = explain(project, invocation->arguments[0], error);
    if (!explanation)
        return EXIT_BAD_INPUT;
    ExplainReport report = {
        .project = project, .explanation = explanation, .all = invocation->flags.output.all};
    if (invocation_wants(invocation, "json"))
        explain_print_json(&report);
    else
        explain_print_text(&report);
    return EXIT_FINE;
}

const Command command_explain = {
    .name = "explain",
    .usage = "ID|TEST",
    .summary = "show the evidence for an entry, or the story of a test",
    .details = "ID is an entry's id, a unique prefix of it, or its FILE:LINE.\n"
               "TEST is suite::name, a pytest node id, or a name alone.\n"
               "A cell's recent results read oldest first: P passed, F failed, M did both in one run.",
    .flags = "all",
    .formats = "text json",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
