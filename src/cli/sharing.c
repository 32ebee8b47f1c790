#include "cli/sharing.h"

#include "base/child.h"
#include "base/journaled_files.h"
#include "ops/share/team_remote.h"
#include "report/text/sharing_report.h"

static bool is_any_path(void *data G_GNUC_UNUSED, const char *path G_GNUC_UNUSED)
{
    return true;
}

static char *read_empty_registry(void *data G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                                 GError **error G_GNUC_UNUSED)
{
    return g_strdup("version: 1\n");
}

Project *sharing_project(const Invocation *invocation, GError **error)
{
    ProjectOptions options = invocation_project_options(invocation);
    g_autofree char *registry = project_find_registry(options.registry_path, NULL);
    if (registry)
        return invocation_project(invocation, error);
    g_autofree char *top = journal_find_top(".");
    g_autofree char *path = g_build_filename(top, REGISTRY_NAME, NULL);
    options.registry_path = path;
    options.origin = (Origin){.governs = is_any_path, .has = is_any_path, .read = read_empty_registry};
    return project_open(&options, error);
}

bool sharing_open_if_asked(const Invocation *invocation, Project *project, Remote **remote, GError **error)
{
    const ShareFlags *flags = &invocation->flags.share;
    if (!flags->push)
        return !flags->remote || fail(error, "--remote says where --push goes; add --push");
    *remote = team_remote_open(project, flags->remote, error);
    return *remote != NULL;
}

bool sharing_push(Project *project, Remote *remote, GError **error)
{
    if (!remote || children_stop_signal())
        return true;
    Pushed pushed;
    g_autoptr(GError) fault = NULL;
    if (!push_runs(project, remote, &pushed, &fault))
        return fail(error, "%s; the results are stored here, and `%s push` sends them", fault->message,
                    project->program);
    g_autofree char *text = push_describe(remote, &pushed);
    project_note(project, "%s", text);
    return true;
}
