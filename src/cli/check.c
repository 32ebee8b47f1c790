#include "cli/command.h"

#include "report/ci/annotate.h"
#include "report/ci/ci_formats.h"

static bool print(const Invocation *invocation, const CheckReport *report, unsigned failing_kinds,
                  GError **error)
{
    if (invocation_wants(invocation, "text"))
        return check_print_text(report, error);
    if (invocation_wants(invocation, "json"))
        return check_print_json(report, error);
    g_autoptr(Annotations) annotations = annotate_check(report, failing_kinds, error);
    if (!annotations)
        return false;
    ci_print(annotations, invocation->flags.output.format);
    return true;
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    unsigned failing_kinds = ~0U;
    if (invocation->flags.output.fail_on &&
        !invocation_parse_set(invocation->flags.output.fail_on, "finding kind", finding_names, &failing_kinds,
                              error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    const Run *judged = check_choose_run(project, invocation->arguments, &invocation->flags.run,
                                         invocation_progress(), error);
    if (!judged)
        return EXIT_BAD_INPUT;
    g_autoptr(Check) check = check_run(project, judged, error);
    if (!check || !project_end_reading(project, error))
        return EXIT_BAD_INPUT;
    g_autofree char *run_words = invocation_run_words(invocation);
    CheckReport report = {.project = project,
                          .check = check,
                          .run_words = run_words,
                          .ok = true,
                          .all = invocation->flags.output.all};
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++)
        if (check->counts[kind] && (failing_kinds & (1U << kind)))
            report.ok = false;
    if (!print(invocation, &report, failing_kinds, error))
        return EXIT_BAD_INPUT;
    return report.ok ? EXIT_FINE : EXIT_FINDINGS;
}

const Command command_check = {
    .name = "check",
    .usage = "[FILE...]",
    .summary = "the CI gate: fail on unexpected passes and failures",
    .details = "Judges the files, which needs no history and stores nothing, or else the newest stored run\n"
               "with the given tags. Exits 1 on any finding: unexpected-pass, unexpected-failure,\n"
               "changed-failure, expired or broken-run.",
    .flags = "tag exit-status fail-on all",
    .formats = "text json " CI_FORMATS,
    .most_arguments = -1,
    .run = run,
};
