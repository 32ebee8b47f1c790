/* Whether a run belongs to HEAD's history. */
#include "vcs/objects.h"
#include "vcs/repository.h"

/* The ids of `tip` and of its ancestors, each mapped to whether the history is cut off there. */
static GHashTable *walk(Vcs *vcs, const char *tip)
{
    GHashTable *seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(ObjectId));
    ObjectId id = object_id_from(tip);
    g_array_append_val(queue, id);
    for (guint next = 0; next < queue->len; next++) {
        id = g_array_index(queue, ObjectId, next);
        if (g_hash_table_contains(seen, id.hex))
            continue;
        g_auto(CommitFacts) facts = {0};
        bool found = vcs_read_commit(vcs, &id, &facts);
        bool is_cut = !found || g_hash_table_contains(vcs->edges, id.hex);
        g_hash_table_insert(seen, g_strdup(id.hex), GINT_TO_POINTER(is_cut));
        if (found)
            g_array_append_vals(queue, facts.parents->data, facts.parents->len);
    }
    return seen;
}

static Truth head_contains(Vcs *vcs, const char *revision)
{
    g_autofree char *head = vcs_resolve(vcs, "HEAD");
    g_autofree char *commit = vcs_resolve(vcs, revision);
    if (!head || !commit)
        return TRUTH_UNKNOWN;
    if (g_str_equal(head, commit))
        return TRUTH_TRUE;
    if (!vcs->below_head)
        vcs->below_head = walk(vcs, head);
    if (g_hash_table_contains(vcs->below_head, commit))
        return TRUTH_TRUE;
    if (!vcs_is_shallow(vcs))
        return TRUTH_FALSE;
    /* It could lie behind a cut, but not behind one of its own ancestors. */
    g_autoptr(GHashTable) below_commit = walk(vcs, commit);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, vcs->below_head);
    for (void *id, *is_cut; g_hash_table_iter_next(&iterator, &id, &is_cut);)
        if (is_cut && !g_hash_table_contains(below_commit, id))
            return TRUTH_UNKNOWN;
    return TRUTH_FALSE;
}

bool vcs_is_foreign(Vcs *vcs, const char *commit, const char *branch)
{
    Truth contained = commit ? head_contains(vcs, commit) : TRUTH_UNKNOWN;
    if (contained == TRUTH_UNKNOWN)
        return branch && !vcs_is_current_or_default(vcs, branch);
    return contained == TRUTH_FALSE;
}
