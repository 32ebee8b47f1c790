#include "vcs/snapshot.h"

#include "base/file.h"
#include "vcs/repository.h"

#include <fnmatch.h>

enum { MOST_DIFFED_BYTES = 1024 * 1024 };

struct Snapshot {
    Vcs *vcs;
    git_index *index;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)

static bool check(int status, GError **error)
{
    return status >= 0 || fail(error, "libgit2 cannot read this repository: %s",
                               git_error_last() ? git_error_last()->message : "no cause was given");
}

Snapshot *snapshot_of_index(Vcs *vcs, GError **error)
{
    Snapshot snapshot = {vcs};
    return check(git_repository_index(&snapshot.index, vcs->repository), error)
               ? g_memdup2(&snapshot, sizeof snapshot)
               : NULL;
}

Snapshot *snapshot_of_head(Vcs *vcs, GError **error)
{
    g_autoptr(Snapshot) snapshot = g_memdup2(&(Snapshot){vcs}, sizeof *snapshot);
    g_autoptr(git_tree) tree = vcs_head_tree(vcs);
    bool ok = check(git_index_new(&snapshot->index), error) &&
              (!tree || check(git_index_read_tree(snapshot->index, tree), error));
    return ok ? g_steal_pointer(&snapshot) : NULL;
}

void snapshot_free(Snapshot *snapshot)
{
    git_index_free(snapshot->index);
    g_free(snapshot);
}

static const git_index_entry *find_entry(const Snapshot *snapshot, const char *path)
{
    g_autofree char *inside = vcs_path_of(snapshot->vcs, path);
    const git_index_entry *entry = inside ? git_index_get_bypath(snapshot->index, inside, 0) : NULL;
    return entry && !(entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD) ? entry : NULL;
}

static bool has(void *data, const char *path)
{
    return find_entry(data, path);
}

static bool governs(void *data, const char *path)
{
    const Snapshot *snapshot = data;
    g_autofree char *inside = vcs_path_of(snapshot->vcs, path);
    int ignored = 0;
    if (!inside || has(data, path))
        return inside;
    git_ignore_path_is_ignored(&ignored, snapshot->vcs->repository, inside);
    for (char *slash; !ignored && (slash = strrchr(inside, '/'));) {
        *slash = '\0';
        if (git_index_get_bypath(snapshot->index, inside, 0))
            return false;
    }
    return !ignored;
}

static char *read_text(void *data, const char *path, GError **error)
{
    const git_index_entry *entry = find_entry(data, path);
    g_autoptr(git_blob) blob = NULL;
    if (!entry || !check(git_blob_lookup(&blob, ((Snapshot *)data)->vcs->repository, &entry->id), error)) {
        if (!entry)
            fail_at(error, path, 0, "it is not in the commit; stage it with `git add`");
        return NULL;
    }
    const char *text = git_blob_rawcontent(blob);
    return file_check_text(path, text, git_blob_rawsize(blob), error)
               ? g_strndup(text, git_blob_rawsize(blob))
               : NULL;
}

/* Only those that the disk lacks. */
static void find(void *data, const char *pattern, GPtrArray *paths)
{
    const Snapshot *snapshot = data;
    g_autofree char *inside = vcs_path_of(snapshot->vcs, pattern);
    for (size_t i = 0; inside && i < git_index_entrycount(snapshot->index); i++) {
        const char *path = git_index_get_byindex(snapshot->index, i)->path;
        g_autofree char *whole = fnmatch(inside, path, FNM_PATHNAME | FNM_PERIOD) == 0
                                     ? g_build_filename(vcs_top_folder(snapshot->vcs), path, NULL)
                                     : NULL;
        if (whole && !g_file_test(whole, G_FILE_TEST_EXISTS))
            g_ptr_array_add(paths, path_tidy(whole));
    }
}

Origin snapshot_origin(Snapshot *snapshot)
{
    return (Origin){governs, has, read_text, find, snapshot};
}

static void visit_lines(git_patch *patch, const ChangeVisitor *visitor)
{
    const git_diff_hunk *hunk;
    const git_diff_line *line;
    size_t lines;
    for (size_t h = 0; git_patch_get_hunk(&hunk, &lines, patch, h) == 0; h++) {
        visitor->line(visitor->data, hunk->header, hunk->header_len);
        for (size_t i = 0; i < lines && git_patch_get_line_in_hunk(&line, patch, h, i) == 0; i++)
            visitor->line(visitor->data, line->content, line->content_len);
    }
}

bool snapshot_visit_changes(const Snapshot *snapshot, const ChangeVisitor *visitor, GError **error)
{
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = 0;
    options.max_size = MOST_DIFFED_BYTES;
    options.flags = GIT_DIFF_IGNORE_SUBMODULES | GIT_DIFF_IGNORE_WHITESPACE;
    g_autoptr(git_tree) tree = vcs_head_tree(snapshot->vcs);
    g_autoptr(git_diff) diff = NULL;
    if (!check(git_diff_tree_to_index(&diff, snapshot->vcs->repository, tree, snapshot->index, &options),
               error))
        return false;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        g_autoptr(git_patch) patch = NULL;
        /* A partial clone may lack the old text; then the path is all there is. */
        if (visitor->file(visitor->data, git_diff_get_delta(diff, i)->new_file.path) &&
            git_patch_from_diff(&patch, diff, i) == 0 && patch)
            visit_lines(patch, visitor);
    }
    return true;
}
