#include "cli/sharing.h"

#include "ops/share/team_remote.h"
#include "report/text/sharing_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = sharing_project(invocation, error);
    g_autoptr(Remote) remote =
        project ? team_remote_open(project, invocation->flags.share.remote, error) : NULL;
    g_auto(Pulled) pulled = {0};
    if (!remote || !pull_runs(project, remote, &pulled, error))
        return EXIT_BAD_INPUT;
    pull_note_unread(project, remote, &pulled);
    if (invocation_wants(invocation, "json"))
        pull_print_json(remote, &pulled);
    else
        pull_print_text(remote, &pulled);
    return pulled.unread->len ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_pull = {
    .name = "pull",
    .usage = "",
    .summary = "fetch the team's runs into this history",
    .details =
        "Fetches the runs that this history lacks: by default from the checkout's `origin`. No branch\n"
        "or file changes. Exits 1 if a run cannot be read; the others are stored.",
    .flags = "remote",
    .formats = "text json",
    .run = run,
};
