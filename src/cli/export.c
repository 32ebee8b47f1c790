#include "cli/command.h"

#include "ops/query/diff.h"
#include "report/text/export_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    bool csv = invocation_wants(invocation, "csv");
    g_autoptr(Filter) filter = filter_parse(flags->query.where, error);
    if (!filter)
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project_with_history(invocation, error);
    ExportQuery query = {.filter = filter,
                         .samples = flags->output.samples,
                         .write = csv ? export_print_csv : export_print_json};
    if (!project)
        return EXIT_BAD_INPUT;
    if (flags->query.only_run) {
        query.run = diff_find_run(project, flags->query.only_run, error);
        if (!query.run)
            return EXIT_BAD_INPUT;
    }
    if (csv)
        export_print_csv_header();
    return export_results(project, &query, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_export = {
    .name = "export",
    .usage = "",
    .summary = "write the stored results as CSV or JSON Lines",
    .details = "Prints a line for each result, for a database or a spreadsheet. json and jsonl are the same.",
    .flags = "where in-run samples",
    .formats = "csv jsonl json",
    .run = run,
};
