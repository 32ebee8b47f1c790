#include "ops/edit/commit.h"

#include "base/discovery.h"
#include "base/file.h"
#include "vcs/partial_commit.h"

static char *find_top(const Project *project, GError **error)
{
    char *top = discover_checkout(project->paths.folder);
    if (!top)
        error_set(error, "there is no git checkout here");
    return top;
}

static char *path_in_checkout(const char *top, const char *path, GError **error)
{
    g_autofree char *resolved = path_resolve(path);
    g_autofree char *inside = path_under(top, resolved);
    g_autofree char *folder = g_path_get_dirname(resolved);
    g_autofree char *own_top =
        discover_checkout(g_file_test(resolved, G_FILE_TEST_IS_DIR) ? resolved : folder);
    if (!inside)
        fail_at(error, path, 0, "it lies outside the checkout");
    else if (g_strcmp0(own_top, top) != 0)
        fail_at(error, path, 0, "it lies in a submodule");
    else
        return g_steal_pointer(&inside);
    return NULL;
}

static bool check_possible(const Project *project, const GPtrArray *paths, GError **error)
{
    g_autofree char *top = find_top(project, error);
    if (!top)
        return false;
    guint count = paths ? paths->len : 0;
    g_auto(GStrv) inside = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        inside[i] = path_in_checkout(top, paths->pdata[i], error);
        if (!inside[i])
            return false;
    }
    return partial_commit_check(top, (const char *const *)inside, error);
}

bool commit_check_possible(Project *project, const GPtrArray *paths, GError **error)
{
    if (check_possible(project, paths, error))
        return true;
    g_prefix_error(error, "cannot commit: ");
    return false;
}

static bool commit_written(const Project *project, const GArray *rewrites, const char *message,
                           char **short_id, GError **error)
{
    g_autofree char *top = find_top(project, error);
    if (!top)
        return false;
    g_autoptr(GArray) edits = replacements_new();
    for (guint i = 0; i < rewrites->len; i++) {
        const Rewrite *rewrite = &g_array_index(rewrites, Rewrite, i);
        g_autofree char *path = path_in_checkout(top, rewrite->path, error);
        if (!path)
            return false;
        rewrite_add_replacements(rewrite, path, edits);
    }
    return partial_commit(top, (Replacement *)edits->data, edits->len, message, short_id, error);
}

bool commit_rewrites(Project *project, const GArray *rewrites, const char *message, char **short_id,
                     GError **error)
{
    const bool undo = false;
    *short_id = NULL;
    if (!rewrites->len)
        return true;
    if (!rewrites_apply(rewrites, undo, error))
        return false;
    g_autofree char *made = NULL;
    if (commit_written(project, rewrites, message, &made, error)) {
        *short_id = g_steal_pointer(&made);
        return true;
    }
    if (made)
        g_prefix_error(error, "the edits are written, and %s is committed, but ", made);
    else
        g_prefix_error(error, "the edits are written, but not committed: ");
    return false;
}
