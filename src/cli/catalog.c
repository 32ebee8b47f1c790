#include "cli/command.h"

#include "report/text/catalog_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) rows = catalog_from_cases(invocation->arguments[0], invocation->notes, error);
    if (!rows)
        return EXIT_BAD_INPUT;
    catalog_print(rows);
    return EXIT_FINE;
}

const Command command_catalog = {
    .name = "catalog",
    .usage = "DIR",
    .summary = "list the op, dtype and opset of ONNX test cases",
    .details =
        "Prints a row for each folder under DIR that has a model.onnx. Save the table, and name it under\n"
        "facets.catalogs in the registry.",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
