#include "rerun/patch/run_patch.h"

#include "base/file.h"
#include "rerun/patch/list_copies.h"

static void patched_file_free(void *data)
{
    PatchedFile *file = data;
    g_free(file->real_path);
    g_free(file->text);
    g_free(file->real_text);
    g_free(file);
}

RunPatch *run_patch_new(MaskMode mode)
{
    RunPatch *patch = g_new0(RunPatch, 1);
    patch->mode = mode;
    patch->files = g_ptr_array_new_with_free_func(patched_file_free);
    return patch;
}

void run_patch_free(RunPatch *patch)
{
    g_ptr_array_unref(patch->files);
    g_clear_pointer(&patch->folder, scratch_free);
    g_free(patch);
}

PatchedFile *run_patch_add(RunPatch *patch, const char *path, const char *real_text, const char *text)
{
    PatchedFile *file = g_new0(PatchedFile, 1);
    file->path = g_intern_string(path);
    file->real_path = path_resolve(path);
    file->text = g_strdup(text);
    file->real_text = g_strdup(real_text);
    g_ptr_array_add(patch->files, file);
    return file;
}

PatchedFile *run_patch_find(const RunPatch *patch, const char *path)
{
    for (guint i = 0; i < patch->files->len; i++)
        if (g_str_equal(((PatchedFile *)patch->files->pdata[i])->path, path))
            return patch->files->pdata[i];
    g_autofree char *real_path = path_resolve(path);
    for (guint i = 0; i < patch->files->len; i++)
        if (g_str_equal(((PatchedFile *)patch->files->pdata[i])->real_path, real_path))
            return patch->files->pdata[i];
    return NULL;
}

bool run_patch_was_read(const RunPatch *patch, const char *path)
{
    const PatchedFile *file = run_patch_find(patch, path);
    return file && file->was_read;
}

static bool is_namesake(const PatchedFile *file, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *given_name = g_path_get_basename(file->path);
    g_autofree char *real_name = g_path_get_basename(file->real_path);
    return g_str_equal(name, given_name) || g_str_equal(name, real_name);
}

static bool fail_for_copy(const PatchedFile *file, const char *copy, GError **error)
{
    g_autofree char *shown = path_tidy(copy);
    return fail_at(error, file->path, 0,
                   "the tests loaded another copy of it, %s, so this run proves nothing; have them read this "
                   "file, or set `verify.build` to the command that renews the copy",
                   shown);
}

static bool fail_for_unwatched(const PatchedFile *file, const char *copy, const char *cause, GError **error)
{
    g_autofree char *shown = path_tidy(copy);
    return fail_at(
        error, file->path, 0,
        "the tests may have loaded another copy of it, %s, which cannot be watched (%s), so this run "
        "proves nothing; delete the copy, or set `verify.build` to the command that renews it",
        shown, cause);
}

/* A file that is merely like the list, and is read beside it, is a list of its own. */
static const char *find_stale_copy(const RunPatch *patch, const PatchedFile *file, GHashTable *read_paths)
{
    const char *older = NULL;
    GHashTableIter paths;
    void *path;
    g_hash_table_iter_init(&paths, read_paths);
    while (g_hash_table_iter_next(&paths, &path, NULL)) {
        if (!is_namesake(file, path) || run_patch_find(patch, path))
            continue;
        CopyKind kind = list_copy_kind(path, file->real_text, file->text);
        if (kind == COPY_UNPATCHED)
            return path;
        if (kind == COPY_OLDER)
            older = path;
    }
    return file->is_needed && !file->was_read ? older : NULL;
}

bool run_patch_note_reading(RunPatch *patch, GHashTable *read_paths, GHashTable *unwatched, GError **error)
{
    for (guint i = 0; i < patch->files->len && !patch->is_void; i++) {
        PatchedFile *file = patch->files->pdata[i];
        if (file->way == STAND_IN_TOLD)
            continue;
        file->was_read |= g_hash_table_contains(read_paths, file->real_path);
        if (file->defines_tests)
            continue;
        const char *copy = find_stale_copy(patch, file, read_paths);
        if (copy)
            return fail_for_copy(file, copy, error);
        copy = find_stale_copy(patch, file, unwatched);
        if (copy)
            return fail_for_unwatched(file, copy, g_hash_table_lookup(unwatched, copy), error);
    }
    return true;
}
