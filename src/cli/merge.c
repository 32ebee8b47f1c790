#include "cli/command.h"

#include "ops/share/merge.h"
#include "report/text/merge_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    Merged merged = {0};
    if (!project || !merge_histories(project, invocation->arguments, &merged, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        merge_print_json(&merged);
    else
        merge_print_text(&merged);
    return EXIT_FINE;
}

const Command command_merge = {
    .name = "merge",
    .usage = "DB...",
    .summary = "join other histories into this one",
    .details = "Adds the runs of the given histories. Shards of a named run become one run. The order does\n"
               "not matter, and merging a history again changes nothing.",
    .formats = "text json",
    .least_arguments = 1,
    .most_arguments = -1,
    .run = run,
};
