#include "ops/proof/commit_graph.h"

#include "base/digest.h"
#include "base/text.h"
#include "vcs/work_tree.h"

/* Commit dates can run backwards a little, so a search goes this far past the date that it is after. */
#define DATE_SLACK (7 * G_TIME_SPAN_DAY)

enum { MOST_COMMITS_ON_BRANCH = 5000 };

struct CommitGraph {
    Vcs *vcs;
    GPtrArray *commits; /* owns them */
    GHashTable *by_id, *by_tree;
    GQueue queue; /* of those in HEAD whose parents have not been met, newest first */
    GPtrArray *met;
    GPtrArray *line;
};

static void commit_free(void *data)
{
    Commit *commit = data;
    g_clear_pointer(&commit->parents, g_ptr_array_unref);
    g_clear_pointer(&commit->reverted, g_array_unref);
    g_clear_pointer(&commit->changes, g_array_unref);
    g_free(commit);
}

static Commit *add_commit(CommitGraph *graph)
{
    Commit *commit = g_new0(Commit, 1);
    commit->depth = -1;
    g_ptr_array_add(graph->commits, commit);
    return commit;
}

static Commit *name_commit(CommitGraph *graph, const ObjectId *id)
{
    Commit *commit = g_hash_table_lookup(graph->by_id, id->hex);
    if (!commit) {
        commit = add_commit(graph);
        commit->id = *id;
        g_hash_table_insert(graph->by_id, commit->id.hex, commit);
    }
    return commit;
}

/* Returns whether git has it. */
static bool read_commit(CommitGraph *graph, Commit *commit)
{
    if (commit->is_read)
        return commit->parents != NULL;
    commit->is_read = true;
    g_auto(CommitFacts) facts = {0};
    if (!vcs_read_commit(graph->vcs, &commit->id, &facts))
        return false;
    commit->tree = facts.tree;
    commit->at = facts.at * G_USEC_PER_SEC;
    commit->reverted = facts.reverted->len ? g_array_ref(facts.reverted) : NULL;
    commit->parents = g_ptr_array_sized_new(facts.parents->len);
    for (guint i = 0; i < facts.parents->len; i++)
        g_ptr_array_add(commit->parents, name_commit(graph, &g_array_index(facts.parents, ObjectId, i)));
    return true;
}

Commit *commit_graph_find(CommitGraph *graph, const ObjectId *id)
{
    Commit *commit = name_commit(graph, id);
    return read_commit(graph, commit) ? commit : NULL;
}

/* Of two with one date, the one that was queued first stays first. */
static int compare_dates(const void *queued, const void *commit, void *data G_GNUC_UNUSED)
{
    return ((const Commit *)queued)->at >= ((const Commit *)commit)->at ? -1 : 1;
}

static void queue_commit(CommitGraph *graph, Commit *commit)
{
    if (commit->is_queued || !read_commit(graph, commit))
        return;
    commit->is_queued = true;
    g_queue_insert_sorted(&graph->queue, commit, compare_dates, NULL);
}

static void meet_commit(CommitGraph *graph, Commit *commit)
{
    commit->is_in_head = true;
    g_ptr_array_add(graph->met, commit);
    if (object_id_is_set(&commit->tree) && !g_hash_table_contains(graph->by_tree, commit->tree.hex))
        g_hash_table_insert(graph->by_tree, commit->tree.hex, commit);
    for (guint i = 0; i < commit->parents->len; i++)
        queue_commit(graph, commit->parents->pdata[i]);
}

Commit *commit_graph_add_changes(CommitGraph *graph, Commit *base, GArray *changes)
{
    Commit *commit = add_commit(graph);
    commit->is_read = true;
    commit->at = base->at;
    commit->base = base;
    commit->changes = g_array_ref(changes);
    commit->parents = g_ptr_array_new();
    g_ptr_array_add(commit->parents, base);
    return commit;
}

static void start_at_work_tree(CommitGraph *graph, const Snapshot *staged)
{
    g_autofree char *head_name = vcs_resolve(graph->vcs, "HEAD");
    ObjectId head_id = object_id_from(head_name);
    Commit *head = head_name ? commit_graph_find(graph, &head_id) : NULL;
    if (!head)
        return;
    g_auto(WorkTree) work_tree = {0};
    if (staged)
        work_tree = snapshot_as_work_tree(staged);
    else
        vcs_read_work_tree(graph->vcs, &work_tree);
    g_autoptr(GArray) changes = work_tree.changes ? g_array_ref(work_tree.changes) : file_changes_new();
    Commit *top = commit_graph_add_changes(graph, head, changes);
    /* Runs on a clean work tree stand on HEAD. */
    if (changes->len)
        top->tree = work_tree.tree;
    top->depth = 0;
    g_ptr_array_add(graph->line, top);
    meet_commit(graph, top);
}

CommitGraph *commit_graph_new(Vcs *vcs, const Snapshot *staged)
{
    CommitGraph *graph = g_new0(CommitGraph, 1);
    graph->vcs = vcs;
    graph->commits = g_ptr_array_new_with_free_func(commit_free);
    graph->by_id = g_hash_table_new(digest_string_hash, g_str_equal);
    graph->by_tree = g_hash_table_new(digest_string_hash, g_str_equal);
    graph->met = g_ptr_array_new();
    graph->line = g_ptr_array_new();
    start_at_work_tree(graph, staged);
    return graph;
}

void commit_graph_free(CommitGraph *graph)
{
    g_queue_clear(&graph->queue);
    g_hash_table_unref(graph->by_id);
    g_hash_table_unref(graph->by_tree);
    g_ptr_array_unref(graph->met);
    g_ptr_array_unref(graph->line);
    g_ptr_array_unref(graph->commits);
    g_free(graph);
}

Commit *commit_graph_find_tree(CommitGraph *graph, const ObjectId *tree, gint64 at)
{
    Commit *found = g_hash_table_lookup(graph->by_tree, tree->hex);
    while (!found && graph->queue.head) {
        Commit *next = graph->queue.head->data;
        /* HEAD itself is always met, whatever its date. */
        if (next->at < at - DATE_SLACK && graph->met->len > HEAD_DEPTH)
            break;
        meet_commit(graph, g_queue_pop_head(&graph->queue));
        found = object_id_equal(&next->tree, tree) ? next : NULL;
    }
    return found;
}

void commit_graph_meet(CommitGraph *graph, const Commit *commit)
{
    while (!commit->is_in_head && graph->queue.head)
        meet_commit(graph, g_queue_pop_head(&graph->queue));
}

const GPtrArray *commit_graph_met(const CommitGraph *graph)
{
    return graph->met;
}

static bool extend_line(CommitGraph *graph)
{
    const Commit *last = graph->line->len ? graph->line->pdata[graph->line->len - 1] : NULL;
    if (!last || !last->parents->len || !read_commit(graph, last->parents->pdata[0]))
        return false;
    Commit *next = last->parents->pdata[0];
    next->depth = (int)graph->line->len;
    g_ptr_array_add(graph->line, next);
    return true;
}

Commit *commit_graph_at_depth(CommitGraph *graph, int depth)
{
    while ((int)graph->line->len <= depth)
        if (!extend_line(graph))
            return NULL;
    return graph->line->pdata[depth];
}

static bool is_on_line(CommitGraph *graph, const Commit *commit)
{
    while (commit->depth < 0 && graph->line->len) {
        const Commit *last = graph->line->pdata[graph->line->len - 1];
        if ((last->depth >= HEAD_DEPTH && last->at < commit->at - DATE_SLACK) || !extend_line(graph))
            break;
    }
    return commit->depth >= 0;
}

Commit *commit_graph_find_fork(CommitGraph *graph, Commit *commit)
{
    if (is_on_line(graph, commit))
        return commit;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) branch = g_ptr_array_new();
    g_ptr_array_add(branch, commit);
    Commit *fork = NULL;
    for (guint i = 0; i < branch->len && i < MOST_COMMITS_ON_BRANCH; i++) {
        const GPtrArray *parents = ((Commit *)branch->pdata[i])->parents;
        for (guint j = 0; j < parents->len; j++) {
            Commit *parent = parents->pdata[j];
            if (!g_hash_table_add(seen, parent) || !read_commit(graph, parent))
                continue;
            if (!is_on_line(graph, parent))
                g_ptr_array_add(branch, parent);
            else if (!fork || parent->depth < fork->depth)
                fork = parent;
        }
    }
    return fork;
}

static const ObjectId *committed_tree(const Commit *commit)
{
    return commit->base ? &commit->base->tree : &commit->tree;
}

bool commit_graph_find_file(const CommitGraph *graph, const Commit *commit, const char *path, ObjectId *blob)
{
    const FileChange *change = commit->changes ? file_changes_find(commit->changes, path) : NULL;
    *blob = change ? change->blob : (ObjectId){0};
    return change || vcs_find_file(graph->vcs, committed_tree(commit), path, blob) != TRUTH_UNKNOWN;
}

static void add_paths(GTree *paths, const GArray *changes)
{
    for (guint i = 0; changes && i < changes->len; i++)
        g_tree_insert(paths, g_strdup(g_array_index(changes, FileChange, i).path), NULL);
}

GArray *commit_graph_diff(const CommitGraph *graph, const Commit *before, const Commit *after)
{
    g_autoptr(GArray) committed = vcs_diff_trees(graph->vcs, committed_tree(before), committed_tree(after));
    if (!committed || (!before->changes && !after->changes))
        return g_steal_pointer(&committed);
    g_autoptr(GTree) paths = text_tree_new(NULL);
    add_paths(paths, committed);
    add_paths(paths, before->changes);
    add_paths(paths, after->changes);
    g_autoptr(GArray) changes = file_changes_new();
    for (GTreeNode *node = g_tree_node_first(paths); node; node = g_tree_node_next(node)) {
        ObjectId blob;
        if (!commit_graph_find_file(graph, after, g_tree_node_key(node), &blob))
            return NULL;
        file_changes_add(changes, g_tree_node_key(node), &blob);
    }
    return g_steal_pointer(&changes);
}
