#include "vcs/vcs.h"

#include "base/file.h"
#include "model/match/truth.h"
#include "vcs/repository.h"

#include <stdlib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_status_list, git_status_list_free)

static void *start_library(void *unused G_GNUC_UNUSED)
{
    git_libgit2_init();
    /* In a CI container the checkout belongs to another user. Nothing here runs what a repository configures.
     */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    return NULL;
}

void vcs_need_library(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_library, NULL);
}

static Vcs *open_repository(const char *folder, unsigned flags, GError **error)
{
    vcs_need_library();
    git_repository *repository;
    if (git_repository_open_ext(&repository, folder, flags, g_getenv("GIT_CEILING_DIRECTORIES")) != 0) {
        error_set(error, "libgit2 cannot read this repository: %s", git_error_last()->message);
        return NULL;
    }
    Vcs *vcs = g_new(Vcs, 1);
    *vcs = (Vcs){repository, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return vcs;
}

Vcs *vcs_open(const char *folder)
{
    return open_repository(folder, GIT_REPOSITORY_OPEN_CROSS_FS, NULL);
}

Vcs *vcs_open_for_hook(GError **error)
{
    return open_repository(NULL, GIT_REPOSITORY_OPEN_FROM_ENV, error);
}

void vcs_free(Vcs *vcs)
{
    if (!vcs)
        return;
    git_repository_free(vcs->repository);
    g_hash_table_unref(vcs->ancestry);
    g_clear_pointer(&vcs->below_head, g_hash_table_unref);
    g_free(vcs);
}

const char *vcs_top_folder(Vcs *vcs)
{
    return vcs ? git_repository_workdir(vcs->repository) : NULL;
}

char *vcs_path_of(Vcs *vcs, const char *path)
{
    g_autofree char *real = realpath(path, NULL), *whole = real ? NULL : g_canonicalize_filename(path, NULL);
    return vcs_top_folder(vcs) ? path_under(vcs_top_folder(vcs), real ? real : whole) : NULL;
}

git_tree *vcs_head_tree(Vcs *vcs)
{
    git_object *tree = NULL;
    return git_revparse_single(&tree, vcs->repository, "HEAD^{tree}") == 0 ? (git_tree *)tree : NULL;
}

static bool find_commit(Vcs *vcs, const char *revision, git_oid *id)
{
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) commit = NULL;
    if (!vcs || git_revparse_single(&named, vcs->repository, revision) != 0 ||
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT) != 0)
        return false;
    *id = *git_object_id(commit);
    return true;
}

char *vcs_resolve(Vcs *vcs, const char *revision)
{
    git_oid id;
    return find_commit(vcs, revision, &id) ? g_strdup(git_oid_tostr_s(&id)) : NULL;
}

char *vcs_branch_of(Vcs *vcs, const char *revision)
{
    g_autoptr(git_reference) reference = NULL;
    if (!vcs || git_reference_dwim(&reference, vcs->repository, revision) != 0)
        return NULL;
    const char *name = git_reference_shorthand(reference);
    if (git_reference_is_remote(reference) && strchr(name, '/'))
        return g_strdup(strchr(name, '/') + 1);
    return git_reference_is_branch(reference) ? g_strdup(name) : NULL;
}

bool vcs_is_dirty(Vcs *vcs)
{
    git_status_options options;
    git_status_options_init(&options, GIT_STATUS_OPTIONS_VERSION);
    options.flags = GIT_STATUS_OPT_EXCLUDE_SUBMODULES;
    g_autoptr(git_status_list) changes = NULL;
    return vcs && git_status_list_new(&changes, vcs->repository, &options) == 0 &&
           git_status_list_entrycount(changes) > 0;
}

/* The ids of `tip` and of its ancestors, each mapped to whether the clone lacks it. */
static GHashTable *walk_shallow(Vcs *vcs, const git_oid *tip)
{
    GHashTable *seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) queue = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(git_oid)), tip, 1);
    for (guint next = 0; next < queue->len; next++) {
        git_oid id = g_array_index(queue, git_oid, next);
        g_autoptr(git_commit) commit = NULL;
        if (g_hash_table_contains(seen, git_oid_tostr_s(&id)))
            continue;
        bool missing = git_commit_lookup(&commit, vcs->repository, &id) != 0;
        g_hash_table_insert(seen, g_strdup(git_oid_tostr_s(&id)), GINT_TO_POINTER(missing));
        for (unsigned i = 0; commit && i < git_commit_parentcount(commit); i++)
            g_array_append_vals(queue, git_commit_parent_id(commit, i), 1);
    }
    return seen;
}

/* libgit2 cannot walk a shallow clone, so this follows the parents that are there. */
static Truth search_shallow(Vcs *vcs, const git_oid *head, const git_oid *wanted)
{
    if (!vcs->below_head)
        vcs->below_head = walk_shallow(vcs, head);
    if (g_hash_table_contains(vcs->below_head, git_oid_tostr_s(wanted)))
        return TRUTH_TRUE;
    /* It could lie behind a missing commit, but not behind one of its own ancestors. */
    g_autoptr(GHashTable) below_wanted = walk_shallow(vcs, wanted);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, vcs->below_head);
    for (void *id, *missing; g_hash_table_iter_next(&iterator, &id, &missing);)
        if (missing && !g_hash_table_contains(below_wanted, id))
            return TRUTH_UNKNOWN;
    return TRUTH_FALSE;
}

static Truth head_contains(Vcs *vcs, const char *commit)
{
    git_oid head, id;
    if (!find_commit(vcs, "HEAD", &head) || !find_commit(vcs, commit, &id))
        return TRUTH_UNKNOWN;
    if (git_oid_equal(&head, &id))
        return TRUTH_TRUE;
    if (git_repository_is_shallow(vcs->repository))
        return search_shallow(vcs, &head, &id);
    int found = git_graph_descendant_of(vcs->repository, &head, &id);
    return found < 0 ? TRUTH_UNKNOWN : truth_of(found);
}

static bool is_current_or_default(Vcs *vcs, const char *branch)
{
    g_autofree char *current = vcs_branch_of(vcs, "HEAD");
    g_autofree char *remote_default = vcs_branch_of(vcs, "refs/remotes/origin/HEAD");
    if (g_strcmp0(branch, current) == 0)
        return true;
    return remote_default ? g_str_equal(branch, remote_default)
                          : g_str_equal(branch, "main") || g_str_equal(branch, "master");
}

bool vcs_is_foreign(Vcs *vcs, const char *commit, const char *branch)
{
    Truth contained = TRUTH_UNKNOWN;
    if (vcs && commit) {
        if (!g_hash_table_contains(vcs->ancestry, commit))
            g_hash_table_insert(vcs->ancestry, g_strdup(commit), GINT_TO_POINTER(head_contains(vcs, commit)));
        contained = (Truth)GPOINTER_TO_INT(g_hash_table_lookup(vcs->ancestry, commit));
    }
    return contained == TRUTH_UNKNOWN ? branch && !is_current_or_default(vcs, branch)
                                      : contained == TRUTH_FALSE;
}
