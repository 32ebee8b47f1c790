#include "ops/verify/reference.h"

#include "base/child.h"
#include "cli/command.h"
#include "report/text/reference_report.h"
#include "report/text/verify_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    ReferenceOptions options = {
        .run = &flags->run,
        .tests = flags->rerun.tests,
        .begin = reference_print_begin,
        .start = reference_print_start,
        .result = reference_print_result,
    };
    if (!invocation_parse_seconds(flags->rerun.timeout, "timeout", &options.timeout, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    if (flags->dry_run) {
        g_autoptr(GPtrArray) tests = reference_list(project, error);
        if (!tests)
            return EXIT_BAD_INPUT;
        verify_print_tests(tests);
        return EXIT_FINE;
    }
    if (!reference_run(project, &options, error))
        return EXIT_BAD_INPUT;
    if (!children_stop_signal())
        reference_print_end();
    return EXIT_FINE;
}

const Command command_reference = {
    .name = "reference",
    .usage = "",
    .summary = "run ONNX cases on a backend, and print the results",
    .details =
        "The harness behind `runner: reference`. Runs each case on the registry's subject, applies its skip\n"
        "and relax entries unless --lifted, and prints JSON Lines for `check` and `ingest`. --dry-run lists "
        "the\n"
        "tests.",
    .flags = "tests tag lifted timeout dry-run",
    .run = run,
};
