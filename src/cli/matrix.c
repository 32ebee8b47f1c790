#include "cli/command.h"

#include "base/text.h"
#include "ops/query/diff.h"
#include "report/text/matrix_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    g_autoptr(Filter) filter = filter_parse(flags->query.where, error);
    if (!filter)
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project_with_history(invocation, error);
    MatrixQuery query = {.row_key = text_or(flags->query.rows, "op"),
                         .column_key = text_or(flags->query.columns, "dtype"),
                         .filter = filter};
    if (!project)
        return EXIT_BAD_INPUT;
    if (flags->query.only_run) {
        query.run = diff_find_run(project, flags->query.only_run, error);
        if (!query.run)
            return EXIT_BAD_INPUT;
    }
    g_autoptr(Matrix) matrix = matrix_new(project, &query, error);
    if (!matrix || !project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        matrix_print_json(matrix);
    else if (invocation_wants(invocation, "markdown"))
        matrix_print_markdown(matrix);
    else if (invocation_wants(invocation, "csv"))
        matrix_print_csv(matrix);
    else
        matrix_print_text(matrix);
    return EXIT_FINE;
}

const Command command_matrix = {
    .name = "matrix",
    .usage = "",
    .summary = "tabulate outcomes by two facets, such as op and dtype",
    .details =
        "Counts the newest result of each test in each config. A test that did not run is masked if a\n"
        "skip entry covers it, and otherwise never run.",
    .flags = "rows cols where in-run",
    .formats = "text markdown csv json",
    .run = run,
};
