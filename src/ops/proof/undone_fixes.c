#include "ops/proof/undone_fixes.h"

#include "ops/proof/registry_files.h"

typedef struct {
    const Commit *revert;
    const Commit *reverted; /* NULL if it is older than every run, or unknown */
} Revert;

struct UndoneFixes {
    CommitGraph *graph;
    GHashTable *roles;
    GArray *reverts;
    GHashTable *restored_files; /* by the revisions of a failure and its first pass */
};

static void add_reverts_of(UndoneFixes *fixes, Commit *commit)
{
    commit->needs_revision = true;
    for (guint i = 0; i < commit->reverted->len; i++) {
        Commit *reverted = commit_graph_find(fixes->graph, &g_array_index(commit->reverted, ObjectId, i));
        Revert revert = {.revert = commit};
        if (reverted && reverted->is_in_head) {
            reverted->needs_revision = true;
            revert.reverted = reverted;
        }
        g_array_append_val(fixes->reverts, revert);
    }
}

UndoneFixes *undone_fixes_new(CommitGraph *graph, GHashTable *roles)
{
    UndoneFixes *fixes = g_new(UndoneFixes, 1);
    *fixes = (UndoneFixes){
        .graph = graph,
        .roles = roles,
        .reverts = g_array_new(FALSE, FALSE, sizeof(Revert)),
        .restored_files =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref),
    };
    const GPtrArray *commits = commit_graph_met(graph);
    for (guint i = 0; i < commits->len; i++)
        if (((Commit *)commits->pdata[i])->reverted)
            add_reverts_of(fixes, commits->pdata[i]);
    return fixes;
}

void undone_fixes_free(UndoneFixes *fixes)
{
    g_array_unref(fixes->reverts);
    g_hash_table_unref(fixes->restored_files);
    g_free(fixes);
}

static bool contains(const Ancestry *ancestry, const Commit *code, const Commit *commit)
{
    return code && ancestry_contains(ancestry, code->revision, commit->revision);
}

static bool may_revert_the_fix(const Ancestry *ancestry, const Revert *revert, const FixSpan *span)
{
    if (contains(ancestry, span->pass, revert->revert) || span->unplaced_pass_at > revert->revert->at)
        return false;
    if (!revert->reverted)
        return !span->failure;
    return contains(ancestry, span->arrival, revert->reverted) &&
           !contains(ancestry, span->failure, revert->reverted);
}

/* The files that changed between the two, and that are now again as they were for the failure. */
static GArray *find_restored_files(const UndoneFixes *fixes, const Commit *failure, const Commit *first_pass)
{
    GArray *restored = file_changes_new();
    g_autoptr(GArray) failing = commit_graph_diff(fixes->graph, first_pass, failure);
    const Commit *top = commit_graph_at_depth(fixes->graph, 0);
    for (guint i = 0; failing && i < failing->len; i++) {
        const FileChange *file = &g_array_index(failing, FileChange, i);
        ObjectId now;
        if (registry_files_role(fixes->roles, file->path) == ROLE_CODE &&
            commit_graph_find_file(fixes->graph, top, file->path, &now) && object_id_equal(&now, &file->blob))
            file_changes_add(restored, file->path, &file->blob);
    }
    return restored;
}

static bool has_restored_file(UndoneFixes *fixes, const FixSpan *span)
{
    gint64 key = (gint64)span->failure->revision << 32 | span->first_pass->revision;
    GArray *restored = g_hash_table_lookup(fixes->restored_files, &key);
    if (!restored) {
        restored = find_restored_files(fixes, span->failure, span->first_pass);
        g_hash_table_insert(fixes->restored_files, g_memdup2(&key, sizeof key), restored);
    }
    for (guint i = 0; i < restored->len; i++) {
        const FileChange *file = &g_array_index(restored, FileChange, i);
        ObjectId passing;
        if (!commit_graph_find_file(fixes->graph, span->pass, file->path, &passing) ||
            !object_id_equal(&passing, &file->blob))
            return true;
    }
    return false;
}

bool undone_fixes_concern(UndoneFixes *fixes, const Ancestry *ancestry, const FixSpan *span)
{
    for (guint i = 0; i < fixes->reverts->len; i++)
        if (may_revert_the_fix(ancestry, &g_array_index(fixes->reverts, Revert, i), span))
            return true;
    return span->failure && span->first_pass && span->pass && has_restored_file(fixes, span);
}
