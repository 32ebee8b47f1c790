#include "cli/sharing.h"

#include "ops/share/team_remote.h"
#include "report/text/sharing_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = sharing_project(invocation, error);
    g_autoptr(Remote) remote =
        project ? team_remote_open(project, invocation->flags.share.remote, error) : NULL;
    Pushed pushed;
    if (!remote || !push_runs(project, remote, &pushed, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        push_print_json(remote, &pushed);
    else
        push_print_text(remote, &pushed);
    return pushed.refused ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_push = {
    .name = "push",
    .usage = "",
    .summary = "send this history's runs to the team's remote",
    .details = "Sends the runs that the remote lacks: by default to hidden refs on the checkout's `origin`.\n"
               "Many may push at once. Whoever can read the remote can read the failure texts, unless\n"
               "`policy.push_failures` keeps them back. Exits 1 if a run is past a limit.",
    .flags = "remote",
    .formats = "text json",
    .run = run,
};
