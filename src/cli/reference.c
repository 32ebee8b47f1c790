#include "ops/verify/reference.h"

#include "base/child.h"
#include "cli/command.h"
#include "report/term.h"
#include "report/text/reference_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    ReferenceOptions options = {&flags->run,           flags->rerun.tests,    0,
                                reference_print_begin, reference_print_start, reference_print_result};
    if (!invocation_parse_seconds(flags->rerun.timeout, "timeout", &options.timeout, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_autoptr(GPtrArray) tests = project && flags->dry_run ? reference_list(project, error) : NULL;
    for (guint i = 0; tests && i < tests->len; i++)
        term_line(STYLE_PLAIN, "%s", (char *)tests->pdata[i]);
    if (project && !flags->dry_run && reference_run(project, &options, error) && !children_stop_signal())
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
