#include "tui/tui.h"

#include "cli/command.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    TuiOptions options = {
        .project = {.registry_path = flags->global.registry, .db_path = flags->global.db},
        .run = &flags->run,
        .jobs = 1,
    };
    if (!invocation_parse_count(flags->rerun.jobs, "jobs", &options.jobs, error))
        return EXIT_BAD_INPUT;
    return tui_run(&options, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_tui = {
    .name = "tui",
    .usage = "",
    .summary = "review, verify and edit entries in a terminal",
    .details = "Press ? for the keys, and Q to quit. --tag and --jobs are for running tests; the tags also "
               "choose the\n"
               "run whose failures are shown.",
    .flags = "tag jobs",
    .run = run,
};
