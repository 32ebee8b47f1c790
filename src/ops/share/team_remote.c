#include "ops/share/team_remote.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/remote_address.h"
#include "base/text.h"
#include "remote/git/git_remote.h"
#include "remote/postgres/postgres_remote.h"

enum { SCOPE_DIGITS = 16 };

/* Each registry of a repository has its own runs: a complete run of one would make the other's entries dead.
 */
static char *find_scope(Project *project)
{
    const char *top = vcs_top_folder(project_vcs(project));
    g_autofree char *folder = path_resolve(project->paths.folder);
    g_autofree char *name = g_path_get_basename(project->paths.registry);
    g_autofree char *registry = g_build_filename(folder, name, NULL);
    g_autofree char *from_top = top ? path_under(top, registry) : NULL;
    if (!from_top || g_str_equal(from_top, REGISTRY_NAME))
        return g_strdup("top");
    return g_strndup(digest_bytes(from_top, strlen(from_top)).hex, SCOPE_DIGITS);
}

static bool is_relative_path(const char *place)
{
    return g_str_has_prefix(place, "./") || g_str_has_prefix(place, "../");
}

Remote *team_remote_open(Project *project, const char *given, GError **error)
{
    RemoteAddress address;
    const char *text = given ? given : text_or(project->registry->remote, DEFAULT_REMOTE);
    if (!remote_address_parse(text, &address, error))
        return NULL;
    Vcs *vcs = project_vcs(project);
    if (vcs_fault(vcs)) {
        error_set(error, "the repository cannot be read: %s", vcs_fault(vcs));
        return NULL;
    }
    g_autofree char *scope = find_scope(project);
    if (address.kind == REMOTE_POSTGRES)
        return postgres_remote_open(address.place, scope, project->registry);
    g_autofree char *registry_folder = g_canonicalize_filename(project->paths.folder, NULL);
    g_autofree char *place = g_strdup(address.place);
    if (is_relative_path(address.place)) {
        g_free(place);
        place = g_canonicalize_filename(address.place, given ? NULL : registry_folder);
    }
    return git_remote_open(text_or(vcs_top_folder(vcs), registry_folder), place, scope, error);
}
