#include "cli/command.h"

#include "report/check_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    unsigned failing_kinds = ~0U;
    if (invocation->flags.fail_on && !invocation_parse_set(invocation->flags.fail_on, "finding kind",
                                                           finding_names, &failing_kinds, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    const Run *judged = project ? check_choose_run(project, invocation->arguments, &invocation->flags.run,
                                                   invocation_progress(), error)
                                : NULL;
    g_autoptr(Check) check = judged ? check_run(project, judged, error) : NULL;
    if (!check)
        return EXIT_BAD_INPUT;
    g_autofree char *run_words = invocation_run_words(invocation);
    CheckReport report = {project, check, run_words, .ok = true, .all = invocation->flags.all};
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++)
        report.ok &= !(check->counts[kind] && failing_kinds & 1U << kind);
    if (!(invocation_wants(invocation, "json") ? check_print_json : check_print_text)(&report, error))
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
    .flags = "tag fail-on all",
    .formats = "text json",
    .most_arguments = -1,
    .run = run,
};
