#include "cli/sharing.h"

#include "ops/share/team_remote.h"
#include "report/text/sharing_report.h"

/* Without a registry, nothing tells which tests a sweep will ask about. */
static PullExtent choose_extent(const Invocation *invocation, const Project *project)
{
    bool has_registry = g_file_test(project->paths.registry, G_FILE_TEST_EXISTS);
    return has_registry && !invocation->flags.share.pulls_all ? PULL_WHAT_VERDICTS_NEED : PULL_ALL;
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = sharing_project(invocation, error);
    g_autoptr(Remote) remote =
        project ? team_remote_open(project, invocation->flags.share.remote, error) : NULL;
    g_auto(Pulled) pulled = {0};
    if (!remote || !pull_runs(project, remote, choose_extent(invocation, project), &pulled, error))
        return EXIT_BAD_INPUT;
    pull_note_unread(project, remote, &pulled);
    if (invocation_wants(invocation, "json"))
        pull_print_json(remote, &pulled);
    else
        pull_print_text(project, remote, &pulled);
    return pulled.unread->len ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_pull = {
    .name = "pull",
    .usage = "",
    .summary = "fetch the team's runs into this history",
    .details =
        "Fetches the runs that this history lacks: by default from the checkout's `origin`. No branch\n"
        "or file changes. From PostgreSQL it takes only the results that the registry's verdicts need.\n"
        "Exits 1 if a run cannot be read; the others are stored.",
    .flags = "remote all-results",
    .formats = "text json",
    .run = run,
};
