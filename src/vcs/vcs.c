#include "vcs/vcs.h"

#include "base/discovery.h"
#include "base/file.h"
#include "base/known_paths.h"
#include "vcs/repository.h"

#include <stdlib.h>

/* libgit2 1.5 ignores this file when it walks, and looks for it in the wrong place in a linked worktree. */
static bool read_edges(Vcs *vcs, GError **error)
{
    g_autofree char *path = g_build_filename(vcs->backend.common_folder, "shallow", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = file_read_text(path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_hash_table_add(vcs->edges, g_strdup(*line));
    return true;
}

static bool open_backend(const char *folder, Backend *backend, GError **error)
{
    g_autoptr(GError) library_fault = NULL;
    g_autoptr(GError) program_fault = NULL;
    if (backend_open_library(folder, backend, &library_fault) ||
        backend_open_program(folder, backend, &program_fault))
        return true;
    return fail(error, "the git repository cannot be read by libgit2 (%s) or by the git program (%s)",
                library_fault->message, program_fault->message);
}

/* `folder` is NULL for the repository that the environment names. */
static Vcs *open_repository(const char *folder)
{
    Vcs *vcs = g_new0(Vcs, 1);
    g_ref_count_init(&vcs->owners);
    vcs->tree_indexes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    vcs->trees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    vcs->edges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GError) fault = NULL;
    if (!open_backend(folder, &vcs->backend, &fault) || !read_edges(vcs, &fault))
        vcs->fault = g_strdup(fault->message);
    return vcs;
}

Vcs *vcs_open(const char *folder)
{
    g_autofree char *checkout = discover_checkout(folder);
    return checkout ? open_repository(checkout) : NULL;
}

Vcs *vcs_open_for_hook(GError **error)
{
    g_autoptr(Vcs) vcs = open_repository(NULL);
    if (vcs->fault) {
        error_set(error, "%s", vcs->fault);
        return NULL;
    }
    return g_steal_pointer(&vcs);
}

Vcs *vcs_share(Vcs *vcs)
{
    if (vcs)
        g_ref_count_inc(&vcs->owners);
    return vcs;
}

void vcs_free(Vcs *vcs)
{
    if (!vcs || !g_ref_count_dec(&vcs->owners))
        return;
    g_hash_table_unref(vcs->tree_indexes);
    g_hash_table_unref(vcs->trees);
    backend_clear(&vcs->backend);
    g_clear_pointer(&vcs->own_branches, g_hash_table_unref);
    g_hash_table_unref(vcs->edges);
    g_free(vcs->fault);
    g_free(vcs);
}

const char *vcs_fault(Vcs *vcs)
{
    return vcs ? vcs->fault : NULL;
}

bool vcs_is_shallow(Vcs *vcs)
{
    return vcs_is_readable(vcs) && g_hash_table_size(vcs->edges) > 0;
}

const char *vcs_top_folder(Vcs *vcs)
{
    return vcs_is_readable(vcs) ? vcs->backend.top : NULL;
}

char *vcs_path_of(Vcs *vcs, const char *path)
{
    const char *top = vcs_top_folder(vcs);
    if (!top)
        return NULL;
    const char *real_top = known_real_path(top);
    const char *real = known_real_path(path);
    g_autofree char *whole = real ? g_strdup(real) : g_canonicalize_filename(path, NULL);
    if (!real_top || !g_str_has_prefix(whole, real_top))
        return NULL;
    const char *rest = real_top[1] ? whole + strlen(real_top) : whole;
    return *rest == '/' ? g_strdup(rest + 1) : NULL;
}

char *vcs_resolve(Vcs *vcs, const char *revision)
{
    ObjectId commit;
    if (!vcs_is_readable(vcs) || !vcs->backend.ops->resolve_commit(vcs->backend.self, revision, &commit))
        return NULL;
    return g_strdup(commit.hex);
}

char *vcs_branch_of(Vcs *vcs, const char *revision)
{
    if (!vcs_is_readable(vcs))
        return NULL;
    g_autofree char *name = vcs->backend.ops->resolve_reference(vcs->backend.self, revision);
    if (name && g_str_has_prefix(name, "refs/heads/"))
        return g_strdup(name + strlen("refs/heads/"));
    if (!name || !g_str_has_prefix(name, "refs/remotes/"))
        return NULL;
    const char *end_of_remote = strchr(name + strlen("refs/remotes/"), '/');
    return end_of_remote ? g_strdup(end_of_remote + 1) : NULL;
}

static GHashTable *find_own_branches(Vcs *vcs)
{
    GHashTable *branches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *current = vcs_branch_of(vcs, "HEAD");
    if (current)
        g_hash_table_add(branches, current);
    char *remote_default = vcs_branch_of(vcs, "refs/remotes/origin/HEAD");
    if (remote_default) {
        g_hash_table_add(branches, remote_default);
    } else {
        g_hash_table_add(branches, g_strdup("main"));
        g_hash_table_add(branches, g_strdup("master"));
    }
    return branches;
}

bool vcs_is_current_or_default(Vcs *vcs, const char *branch)
{
    if (!branch || vcs_fault(vcs))
        return false;
    if (!vcs)
        return g_str_equal(branch, "main") || g_str_equal(branch, "master");
    /* This is asked for every run, and the answer can cost two calls of git. */
    if (!vcs->own_branches)
        vcs->own_branches = find_own_branches(vcs);
    return g_hash_table_contains(vcs->own_branches, branch);
}
