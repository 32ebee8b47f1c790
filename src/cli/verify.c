#include "cli/sharing.h"

#include "base/child.h"
#include "base/text.h"
#include "ops/verify/verify.h"
#include "report/text/verify_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    bool json = invocation_wants(invocation, "json");
    VerifyOptions options = {
        .choice = {.ids = invocation->arguments, .where = flags->query.where},
        .dry_run = flags->dry_run,
        .show_round = json ? NULL : verify_print_round,
    };
    if (!invocation_test_bed(invocation, &options.bed, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_auto(Verified) verified = {0};
    g_autoptr(Remote) remote = NULL;
    if (!project || !sharing_open_if_asked(invocation, project, &remote, error))
        return EXIT_BAD_INPUT;
    if (!verify_entries(project, &options, &verified, error))
        return EXIT_BAD_INPUT;
    if (children_stop_signal())
        project_note(project, "stopped early; failures and the batches that had finished are stored");
    if (json)
        verify_print_json(project, &options, &verified);
    else
        verify_print_text(project, &options, &verified);
    if (flags->dry_run)
        return EXIT_FINE;
    return sharing_push(project, remote, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_verify = {
    .name = "verify",
    .usage = "[ID...]",
    .summary = "re-run masked tests until they are proven or fail",
    .details =
        "Runs the tests of the named entries, or of all that lack proof, with their masks lifted, in the\n"
        "harness that the registry's `verify` names. Each round is stored as a run. Exits 0 if it could "
        "run.\n" CHOICE_HELP,
    .flags = "where jobs shard tag timeout memory lift-skipif dry-run progress push remote",
    .formats = "text json",
    .most_arguments = -1,
    .run = run,
};
