#include "model/judge/lint.h"

#include "base/clock.h"
#include "cli/command.h"
#include "report/text/lint_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project_with_history(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    g_autofree char *today = clock_format_day(g_get_real_time());
    g_auto(Lint) lint = lint_registry(project->registry, project->history, today);
    if (!project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        lint_print_json(&lint);
    else
        lint_print_text(&lint, project->program, invocation->flags.output.all);
    return lint.flaws->len ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_lint = {
    .name = "lint",
    .usage = "",
    .summary = "find duplicate, shadowed and mistyped entries",
    .details =
        "Exits 1 on any finding: duplicate, shadowed, regex-as-glob or expired, which need no run, and\n"
        "unknown-facet or dead-name. --all also lists what is no finding: each warning from loading the\n"
        "registry and its lists, and the entries whose facets cannot be checked until their tests have run.",
    .flags = "all",
    .formats = "text json",
    .run = run,
};
