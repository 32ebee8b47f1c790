#include "cli/command.h"

#include "report/text/read_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_auto(ReadReport) report = {.json = invocation_wants(invocation, "json"),
                                 .samples = invocation->flags.output.samples};
    ResultSink sink = read_report_sink(&report);
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    bool ok = results_read(invocation->arguments, &sink, passed_over, error);
    if (passed_over->len)
        g_ptr_array_add(invocation->notes, describe_passed_over(passed_over));
    return ok ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_read = {
    .name = "read",
    .usage = "FILE...",
    .summary = "show how result files are read",
    .details = "Prints each result in the files. It needs no registry, and stores nothing.\n"
               "A FILE may be a folder, an archive, a compressed file, or - for standard input.",
    .flags = "samples",
    .formats = "text json",
    .least_arguments = 1,
    .most_arguments = -1,
    .run = run,
};
