#include "ops/proof/landing.h"

#include "ops/proof/line_edits.h"
#include "ops/proof/registry_files.h"

/* Each step finds a commit that touched one of the files. */
enum { MOST_STEPS = 16 };

struct Landings {
    Vcs *vcs;
    CommitGraph *graph;
    GHashTable *roles;
    GPtrArray *placed;
    GHashTable *landed_in; /* by placed changes */
};

Landings *landings_new(Vcs *vcs, CommitGraph *graph, GHashTable *roles)
{
    Landings *landings = g_new(Landings, 1);
    *landings = (Landings){
        .vcs = vcs,
        .graph = graph,
        .roles = roles,
        .placed = g_ptr_array_new(),
        .landed_in = g_hash_table_new(NULL, NULL),
    };
    return landings;
}

void landings_free(Landings *landings)
{
    g_ptr_array_unref(landings->placed);
    g_hash_table_unref(landings->landed_in);
    g_free(landings);
}

static ObjectId blob_at(const Landings *landings, int depth, const char *path)
{
    ObjectId blob;
    if (!commit_graph_find_file(landings->graph, commit_graph_at_depth(landings->graph, depth), path, &blob))
        return object_id_from("unknown");
    return blob;
}

static bool has_blob(const Landings *landings, int depth, const char *path, const ObjectId *blob)
{
    ObjectId found = blob_at(landings, depth, path);
    return object_id_equal(&found, blob);
}

static GArray *find_changes(const Landings *landings, const Commit *code, const Commit *fork)
{
    g_autoptr(GArray) all = commit_graph_diff(landings->graph, fork, code);
    if (!all)
        return NULL;
    GArray *changes = file_changes_new();
    for (guint i = 0; i < all->len; i++) {
        const FileChange *change = &g_array_index(all, FileChange, i);
        if (registry_files_role(landings->roles, change->path) != ROLE_REGISTRY)
            file_changes_add(changes, change->path, &change->blob);
    }
    return changes;
}

static bool has_change(const Landings *landings, int depth, const FileChange *change, const Commit *fork)
{
    ObjectId now = blob_at(landings, depth, change->path);
    if (object_id_equal(&now, &change->blob))
        return true;
    ObjectId before = blob_at(landings, fork->depth, change->path);
    /* A list changes with every entry that goes, so further edits to it cost no proof. */
    if (registry_files_role(landings->roles, change->path) == ROLE_LIST)
        return !object_id_equal(&now, &before);
    return line_edits_are_in(landings->vcs, &before, &change->blob, &now);
}

/* The depth of a newer commit that changed the file, found by halving; negative if it is as it was. */
static int find_next_edit(const Landings *landings, int depth, const char *path)
{
    ObjectId blob = blob_at(landings, depth, path);
    if (has_blob(landings, 0, path, &blob))
        return -1;
    int same = depth;
    int changed = 0;
    while (same - changed > 1) {
        int middle = changed + (same - changed) / 2;
        if (has_blob(landings, middle, path, &blob))
            same = middle;
        else
            changed = middle;
    }
    return changed;
}

static const FileChange *find_lacking(const Landings *landings, int depth, const GArray *changes,
                                      const Commit *fork)
{
    for (guint i = 0; i < changes->len; i++)
        if (!has_change(landings, depth, &g_array_index(changes, FileChange, i), fork))
            return &g_array_index(changes, FileChange, i);
    return NULL;
}

/* The first code on the line that has all the changes at once, or NULL. */
static Commit *find_landing(const Landings *landings, const GArray *changes, const Commit *fork)
{
    int depth = fork->depth;
    for (int step = 0; step < MOST_STEPS && depth >= 0; step++) {
        const FileChange *lacking = find_lacking(landings, depth, changes, fork);
        if (!lacking)
            return commit_graph_at_depth(landings->graph, depth);
        depth = find_next_edit(landings, depth, lacking->path);
    }
    return NULL;
}

static bool has_all_of(const GArray *changes, const GArray *others)
{
    for (guint i = 0; i < others->len; i++) {
        const FileChange *other = &g_array_index(others, FileChange, i);
        const FileChange *own = file_changes_find(changes, other->path);
        if (!own || !object_id_equal(&own->blob, &other->blob))
            return false;
    }
    return true;
}

static bool grew_from(const Commit *later, const Commit *earlier)
{
    return later->base->depth <= earlier->base->depth && has_all_of(later->changes, earlier->changes);
}

static Commit *add_to_graph(Landings *landings, GArray *changes, Commit *fork, Commit *landing)
{
    Commit *placed = commit_graph_add_changes(landings->graph, fork, changes);
    for (guint i = 0; i < landings->placed->len; i++) {
        Commit *other = landings->placed->pdata[i];
        if (grew_from(placed, other))
            g_ptr_array_add(placed->parents, other);
        else if (grew_from(other, placed))
            g_ptr_array_add(other->parents, placed);
    }
    placed->is_queued = true;
    placed->is_in_head = true;
    g_ptr_array_add(landing->parents, placed);
    g_ptr_array_add(landings->placed, placed);
    g_hash_table_insert(landings->landed_in, placed, landing);
    return placed;
}

static Commit *place_changes(Landings *landings, GArray *changes, Commit *fork)
{
    for (guint i = 0; i < landings->placed->len; i++) {
        Commit *other = landings->placed->pdata[i];
        if (other->base == fork && other->changes->len == changes->len && has_all_of(changes, other->changes))
            return other;
    }
    Commit *landing = find_landing(landings, changes, fork);
    if (!landing || landing == fork)
        return landing;
    return add_to_graph(landings, changes, fork, landing);
}

Commit *landings_place(Landings *landings, Commit *code, Commit *fork)
{
    g_autoptr(GArray) changes = find_changes(landings, code, fork);
    return changes ? place_changes(landings, changes, fork) : NULL;
}

/* Code on the line that has one of the changes, or NULL. Any edit to a list would pass for its change, so
 * lists are no sign. */
static const Commit *find_trace(const Landings *landings, const GArray *changes, const Commit *fork)
{
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = &g_array_index(changes, FileChange, i);
        if (registry_files_role(landings->roles, change->path) != ROLE_CODE)
            continue;
        g_autoptr(GArray) alone = file_changes_new();
        file_changes_add(alone, change->path, &change->blob);
        const Commit *landing = find_landing(landings, alone, fork);
        if (landing && landing != fork)
            return landing;
    }
    return NULL;
}

Commit *landings_place_part(Landings *landings, Commit *code, Commit *fork)
{
    g_autoptr(GArray) changes = find_changes(landings, code, fork);
    const Commit *trace = changes ? find_trace(landings, changes, fork) : NULL;
    if (!trace)
        return NULL;
    g_autoptr(GArray) part = file_changes_new();
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = &g_array_index(changes, FileChange, i);
        if (has_change(landings, trace->depth, change, fork))
            file_changes_add(part, change->path, &change->blob);
    }
    return place_changes(landings, part, fork);
}

Commit *landings_find_commit(const Landings *landings, Commit *placed)
{
    Commit *landing = g_hash_table_lookup(landings->landed_in, placed);
    return landing ? landing : placed;
}
