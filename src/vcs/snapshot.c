#include "vcs/snapshot.h"

#include "base/file.h"
#include "base/journaled_files.h"
#include "base/known_paths.h"
#include "base/path_pattern.h"
#include "vcs/line_diff.h"
#include "vcs/objects.h"
#include "vcs/repository.h"
#include "vcs/tree.h"
#include "vcs/tree_folder.h"

struct Snapshot {
    Vcs *vcs;
    ObjectId tree;      /* empty before the first commit */
    GArray *staged;     /* of FileState, sorted: what lies over the tree */
    GHashTable *listed; /* a path in `tree` that a pattern has found -> its FileState */
    bool met_a_gap;
};

static Snapshot *snapshot_new(Vcs *vcs, const ObjectId *tree, GError **error)
{
    if (!vcs_is_readable(vcs)) {
        error_set(error, "%s", vcs ? vcs_fault(vcs) : "there is no git checkout here");
        return NULL;
    }
    g_autoptr(GArray) top = tree_list(vcs, tree);
    if (!top) {
        error_set(error, "this clone lacks the tree %s", tree->hex);
        return NULL;
    }
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){.vcs = vcs, .tree = *tree, .staged = file_states_new()};
    snapshot->listed = g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, g_free);
    return snapshot;
}

Snapshot *snapshot_of_tree(Vcs *vcs, const ObjectId *tree, GError **error)
{
    if (object_id_is_set(tree))
        return snapshot_new(vcs, tree, error);
    error_set(error, "the tree is not known");
    return NULL;
}

Snapshot *snapshot_of_head(Vcs *vcs, GError **error)
{
    ObjectId tree = vcs_head_tree(vcs);
    return snapshot_new(vcs, &tree, error);
}

Snapshot *snapshot_of_index(Vcs *vcs, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_of_head(vcs, error);
    if (!snapshot ||
        !vcs->backend.ops->list_staged(vcs->backend.self, &snapshot->tree, snapshot->staged, error))
        return NULL;
    file_states_sort(snapshot->staged);
    return g_steal_pointer(&snapshot);
}

void snapshot_free(Snapshot *snapshot)
{
    g_array_unref(snapshot->staged);
    g_hash_table_unref(snapshot->listed);
    g_free(snapshot);
}

/* `inside` starts at the top of the checkout. */
static Truth find_inside(const Snapshot *snapshot, const char *inside, FileState *file)
{
    const FileState *known = file_states_find(snapshot->staged, inside);
    if (!known)
        known = g_hash_table_lookup(snapshot->listed, inside);
    if (!known)
        return tree_find(snapshot->vcs, &snapshot->tree, inside, file);
    *file = *known;
    return truth_of(known->mode != MODE_ABSENT);
}

static Truth find_file(const Snapshot *snapshot, const char *path, FileState *file)
{
    g_autofree char *inside = vcs_path_of(snapshot->vcs, path);
    return inside ? find_inside(snapshot, inside, file) : TRUTH_FALSE;
}

static bool has_folder(const Snapshot *snapshot, const char *path)
{
    g_autofree char *inside = vcs_path_of(snapshot->vcs, path);
    if (!inside)
        return false;
    ObjectId folder;
    if (tree_find_folder(snapshot->vcs, &snapshot->tree, inside, &folder) == TRUTH_TRUE)
        return true;
    /* Thousands of untracked files may be asked about, and none of them needs the search. */
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *prefix = g_strconcat(inside, "/", NULL);
    for (guint i = 0; i < snapshot->staged->len; i++)
        if (g_str_has_prefix(file_states_at(snapshot->staged, i)->path, prefix))
            return true;
    return false;
}

/* A file behind a missing tree may be there, and reading it tells what is wrong. */
static bool has(void *data, const char *path)
{
    FileState file;
    return find_file(data, path, &file) != TRUTH_FALSE || has_folder(data, path);
}

/* Whether a folder on the way is a submodule or a link. */
static bool lies_behind_a_file(const Snapshot *snapshot, const char *inside)
{
    for (const char *slash = strchr(inside, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(inside, (size_t)(slash - inside));
        FileState file;
        if (find_inside(snapshot, folder, &file) == TRUTH_TRUE)
            return file.mode == MODE_SUBMODULE || file.mode == MODE_LINK;
    }
    return false;
}

static bool governs(void *data, const char *path)
{
    const Snapshot *snapshot = data;
    const Backend *backend = &snapshot->vcs->backend;
    g_autofree char *inside = vcs_path_of(snapshot->vcs, path);
    if (!inside)
        return false;
    FileState file;
    if (find_inside(snapshot, inside, &file) == TRUTH_TRUE)
        return true;
    return !lies_behind_a_file(snapshot, inside) && !backend->ops->is_ignored(backend->self, inside);
}

static char *read_text(void *data, const char *path, GError **error)
{
    Snapshot *snapshot = data;
    FileState file;
    if (find_file(snapshot, path, &file) == TRUTH_FALSE) {
        error_set(error, "it is not in the commit; stage it with `git add`");
        error_locate(error, path, 0);
        return NULL;
    }
    g_autoptr(GBytes) blob = vcs_read_object(snapshot->vcs, &file.id, OBJECT_BLOB);
    if (!blob) {
        snapshot->met_a_gap = true;
        error_set(error, "this clone lacks its text");
        error_locate(error, path, 0);
        return NULL;
    }
    size_t size = g_bytes_get_size(blob);
    const char *text = size ? g_bytes_get_data(blob, NULL) : "";
    return file_check_source(path, text, size, error) ? g_strndup(text, size) : NULL;
}

static char *read_folder(void *data, const char *path, GError **error)
{
    Snapshot *snapshot = data;
    FileState file;
    if (find_file(snapshot, path, &file) == TRUTH_TRUE && file.mode == MODE_SUBMODULE)
        return journaled_read_folder(path, error);
    if (!has_folder(snapshot, path)) {
        fail_at(error, path, 0, "the commit has no such folder");
        return NULL;
    }
    g_autofree char *inside = vcs_path_of(snapshot->vcs, path);
    g_autofree char *text = tree_folder_read(snapshot->vcs, &snapshot->tree, snapshot->staged, inside);
    if (!text) {
        snapshot->met_a_gap = true;
        fail_at(error, path, 0, "this clone lacks some of its files");
    } else if (!*text) {
        fail_at(error, path, 0,
                "the commit deletes its last file, and so the folder; add an empty .gitkeep to it");
        return NULL;
    }
    return g_steal_pointer(&text);
}

static char *identify(void *data, const char *path)
{
    FileState file;
    return find_file(data, path, &file) == TRUTH_TRUE ? g_strdup(file.id.hex) : NULL;
}

static void add_listed(const Snapshot *snapshot, const char *prefix, const FileState *entry, GPtrArray *found)
{
    char *inside = g_strconcat(prefix, entry->path, NULL);
    FileState file = {.mode = entry->mode, .id = entry->id};
    g_hash_table_insert(snapshot->listed, g_strdup(inside), g_memdup2(&file, sizeof file));
    g_ptr_array_add(found, inside);
}

/* Adds the paths in `tree` that fit `patterns`, which has one pattern for each level. */
static void match_tree(const Snapshot *snapshot, const ObjectId *tree, const char *prefix, char **patterns,
                       GPtrArray *found)
{
    g_autoptr(GArray) entries = tree_list(snapshot->vcs, tree);
    if (!entries) {
        /* Reading this path fails, so that the files in the missing tree are not passed over in silence. */
        g_autofree char *rest = g_strjoinv("/", patterns);
        g_ptr_array_add(found, g_strconcat(prefix, rest, NULL));
        return;
    }
    bool is_last = !patterns[1];
    char **inner_patterns = patterns + 1;
    if (path_pattern_is_any_depth(patterns[0])) {
        match_tree(snapshot, tree, prefix, patterns + 1, found);
        inner_patterns = patterns;
    }
    for (guint i = 0; i < entries->len; i++) {
        const FileState *entry = file_states_at(entries, i);
        if (!path_pattern_fits_name(patterns[0], entry->path))
            continue;
        if (is_last && entry->mode != MODE_FOLDER) {
            add_listed(snapshot, prefix, entry, found);
        } else if (!is_last && entry->mode == MODE_FOLDER) {
            g_autofree char *inner_prefix = g_strconcat(prefix, entry->path, "/", NULL);
            match_tree(snapshot, &entry->id, inner_prefix, inner_patterns, found);
        }
    }
}

static void add_if_not_on_disk(const Snapshot *snapshot, const char *inside, GPtrArray *paths)
{
    g_autofree char *whole = g_build_filename(vcs_top_folder(snapshot->vcs), inside, NULL);
    g_autofree char *path = known_tidy_path(whole);
    if (!known_real_path(path))
        g_ptr_array_add(paths, g_steal_pointer(&path));
}

/* Only those that the disk lacks. */
static void find(void *data, const char *pattern, GPtrArray *paths)
{
    const Snapshot *snapshot = data;
    g_autofree char *inside = vcs_path_of(snapshot->vcs, pattern);
    if (!inside || !*inside)
        return;
    g_auto(GStrv) patterns = path_pattern_split(inside);
    g_autoptr(GPtrArray) committed = g_ptr_array_new_with_free_func(g_free);
    match_tree(snapshot, &snapshot->tree, "", patterns, committed);
    for (guint i = 0; i < committed->len; i++)
        if (!file_states_find(snapshot->staged, committed->pdata[i]))
            add_if_not_on_disk(snapshot, committed->pdata[i], paths);
    for (guint i = 0; i < snapshot->staged->len; i++) {
        const FileState *file = file_states_at(snapshot->staged, i);
        if (file->mode != MODE_ABSENT && path_pattern_fits(patterns, file->path))
            add_if_not_on_disk(snapshot, file->path, paths);
    }
}

bool snapshot_met_a_gap(const Snapshot *snapshot)
{
    return snapshot->met_a_gap;
}

Origin snapshot_origin(Snapshot *snapshot)
{
    return (Origin){.governs = governs,
                    .has = has,
                    .read = read_text,
                    .read_folder = read_folder,
                    .find = find,
                    .identify = identify,
                    .data = snapshot};
}

WorkTree snapshot_as_work_tree(const Snapshot *snapshot)
{
    WorkTree work_tree = {.changes = file_states_to_changes(snapshot->staged)};
    tree_compute_id(snapshot->vcs, &snapshot->tree, snapshot->staged, &work_tree.tree);
    return work_tree;
}

void snapshot_visit_changes(const Snapshot *snapshot, const ChangeVisitor *visitor)
{
    Vcs *vcs = snapshot->vcs;
    for (guint i = 0; i < snapshot->staged->len; i++) {
        const FileState *file = file_states_at(snapshot->staged, i);
        if (file->mode == MODE_SUBMODULE || !visitor->file(visitor->data, file->path))
            continue;
        FileState committed;
        Truth existed = tree_find(vcs, &snapshot->tree, file->path, &committed);
        g_autoptr(GBytes) before = vcs_read_object(vcs, &committed.id, OBJECT_BLOB);
        g_autoptr(GBytes) after = vcs_read_object(vcs, &file->id, OBJECT_BLOB);
        /* A partial clone may lack the old text; then the path is all there is. */
        if (before || existed == TRUTH_FALSE)
            line_diff_visit(before, after, visitor->line, visitor->data);
    }
}
