#include "ops/proof/revisions.h"

/* The parent to number first, or NULL if all are done. First parents go first, so that a merged branch takes
 * its turn after the commits that it ran beside. */
static Commit *find_unnumbered_parent(const Commit *commit)
{
    for (guint i = 0; i < commit->parents->len; i++) {
        Commit *parent = commit->parents->pdata[i];
        if (parent->is_in_head && !parent->is_numbered)
            return parent;
    }
    return NULL;
}

/* A commit that adds nothing that matters shares the revision of a parent. */
static void number_commit(Ancestry *ancestry, Commit *commit, GArray *parents)
{
    g_array_set_size(parents, 0);
    Revision newest = 0;
    for (guint i = 0; i < commit->parents->len; i++) {
        Revision revision = ((Commit *)commit->parents->pdata[i])->revision;
        if (revision)
            g_array_append_val(parents, revision);
        newest = MAX(newest, revision);
    }
    bool is_new = commit->needs_revision;
    for (guint i = 0; i < parents->len; i++)
        is_new |= !ancestry_contains(ancestry, newest, g_array_index(parents, Revision, i));
    commit->revision = is_new ? ancestry_add(ancestry, (Revision *)parents->data, parents->len) : newest;
    commit->is_numbered = true;
}

Ancestry *revisions_number(CommitGraph *graph)
{
    Ancestry *ancestry = ancestry_new();
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(Revision));
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    if (commit_graph_at_depth(graph, 0))
        g_ptr_array_add(path, commit_graph_at_depth(graph, 0));
    while (path->len) {
        Commit *commit = path->pdata[path->len - 1];
        Commit *parent = find_unnumbered_parent(commit);
        if (parent) {
            g_ptr_array_add(path, parent);
        } else {
            number_commit(ancestry, commit, parents);
            g_ptr_array_remove_index(path, path->len - 1);
        }
    }
    return ancestry;
}
