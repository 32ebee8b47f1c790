#include "vcs/work_tree.h"

#include "vcs/lfs.h"
#include "vcs/lifted_files.h"
#include "vcs/object_format.h"
#include "vcs/objects.h"
#include "vcs/repository.h"
#include "vcs/tree.h"

#include <errno.h>
#include <glib/gstdio.h>

/* Each array holds FileState. */
typedef struct {
    Vcs *vcs;
    GArray *known;    /* where a path comes twice, the later state holds */
    GArray *unhashed; /* regular files */
    bool is_exact;
} DiskReading;

static bool read_link(DiskReading *reading, const FileState *suspect, const char *whole)
{
    g_autofree char *target = g_file_read_link(whole, NULL);
    if (!target)
        return false;
    ObjectId id = object_id_compute(reading->vcs->backend.hash, "blob", target, strlen(target));
    file_states_add(reading->known, suspect->path, MODE_LINK, &id);
    return true;
}

static bool read_submodule(DiskReading *reading, const FileState *suspect, const char *whole)
{
    g_autofree char *marker = g_build_filename(whole, ".git", NULL);
    /* One that is not checked out keeps the commit that the index has. */
    if (!g_file_test(marker, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Vcs) submodule = vcs_open(whole);
    g_autofree char *head = vcs_resolve(submodule, "HEAD");
    ObjectId commit = object_id_from(head);
    file_states_add(reading->known, suspect->path, MODE_SUBMODULE, &commit);
    return true;
}

static bool read_suspect(DiskReading *reading, const FileState *suspect)
{
    g_autofree char *whole = g_build_filename(vcs_top_folder(reading->vcs), suspect->path, NULL);
    GStatBuf status;
    bool exists = g_lstat(whole, &status) == 0;
    if (!exists && errno != ENOENT && errno != ENOTDIR)
        return false;
    if (exists && suspect->mode == MODE_SUBMODULE && S_ISDIR(status.st_mode))
        return read_submodule(reading, suspect, whole);
    if (!exists || suspect->mode == MODE_ABSENT || S_ISDIR(status.st_mode)) {
        file_states_add(reading->known, suspect->path, MODE_ABSENT, NULL);
        return true;
    }
    if (S_ISLNK(status.st_mode))
        return read_link(reading, suspect, whole);
    FileMode mode = suspect->mode == MODE_SUBMODULE ? MODE_FILE : suspect->mode;
    file_states_add(reading->unhashed, suspect->path, mode, &suspect->id);
    return S_ISREG(status.st_mode);
}

static bool is_on_disk(Vcs *vcs, const char *path)
{
    g_autofree char *whole = g_build_filename(vcs_top_folder(vcs), path, NULL);
    GStatBuf status;
    return g_lstat(whole, &status) == 0;
}

static bool hash_regular_files(DiskReading *reading)
{
    Vcs *vcs = reading->vcs;
    g_autoptr(GArray) hashed = file_states_new();
    for (guint i = 0; i < reading->unhashed->len; i++) {
        const FileState *indexed = file_states_at(reading->unhashed, i);
        file_states_add(hashed, indexed->path, indexed->mode, &indexed->id);
    }
    if (!vcs->backend.ops->hash_files(vcs->backend.self, hashed))
        return false;
    for (guint i = 0; i < hashed->len; i++) {
        const FileState *indexed = file_states_at(reading->unhashed, i);
        const FileState *file = file_states_at(hashed, i);
        g_autofree char *whole = g_build_filename(vcs_top_folder(vcs), file->path, NULL);
        /* A fresh checkout makes suspects of its newest files, and those of Git LFS would all seem changed.
         */
        if (!object_id_is_set(&file->id) && lfs_points_to_file(vcs, &indexed->id, whole))
            file = indexed;
        file_states_add(reading->known, file->path, file->mode, &file->id);
    }
    return true;
}

static bool read_unstaged(DiskReading *reading)
{
    const Backend *backend = &reading->vcs->backend;
    g_autoptr(GArray) files = file_states_new();
    g_autoptr(GArray) optional = file_states_new();
    if (!backend->ops->list_suspects(backend->self, &(Suspects){.files = files, .optional = optional}))
        return false;
    for (guint i = 0; i < optional->len; i++) {
        const FileState *suspect = file_states_at(optional, i);
        if (is_on_disk(reading->vcs, suspect->path) && !read_suspect(reading, suspect))
            return false;
    }
    for (guint i = 0; i < files->len; i++)
        if (!read_suspect(reading, file_states_at(files, i)))
            return false;
    return reading->unhashed->len == 0 || hash_regular_files(reading);
}

/* The last known state of each path, where it is not HEAD's. */
static GArray *keep_changed(DiskReading *reading, const ObjectId *head)
{
    GArray *known = reading->known;
    g_autoptr(GArray) changed = file_states_new();
    /* The sort is stable. */
    file_states_sort(known);
    for (guint i = 0; i < known->len; i++) {
        const FileState *file = file_states_at(known, i);
        if (i + 1 < known->len && g_str_equal(file->path, file_states_at(known, i + 1)->path))
            continue;
        FileState committed;
        if (tree_find(reading->vcs, head, file->path, &committed) == TRUTH_UNKNOWN)
            reading->is_exact = false;
        if (file->mode != MODE_ABSENT && !object_id_is_set(&file->id))
            reading->is_exact = false;
        if (!file_state_equal(file, &committed))
            file_states_add(changed, file->path, file->mode, &file->id);
    }
    return g_steal_pointer(&changed);
}

bool vcs_read_work_tree(Vcs *vcs, WorkTree *work_tree)
{
    *work_tree = (WorkTree){.changes = file_changes_new()};
    if (!vcs_top_folder(vcs))
        return false;
    ObjectId head = vcs_head_tree(vcs);
    g_autoptr(GArray) known = file_states_new();
    g_autoptr(GArray) unhashed = file_states_new();
    DiskReading reading = {.vcs = vcs, .known = known, .unhashed = unhashed, .is_exact = true};
    if (!vcs->backend.ops->list_staged(vcs->backend.self, &head, known, NULL))
        return false;
    guint staged_count = known->len;
    if (!read_unstaged(&reading))
        return false;
    lifted_files_add_real(vcs, &head, known, staged_count);
    g_autoptr(GArray) changed = keep_changed(&reading, &head);
    g_array_unref(work_tree->changes);
    work_tree->changes = file_states_to_changes(changed);
    if (!reading.is_exact)
        return true;
    if (changed->len == 0 && object_id_is_set(&head))
        work_tree->tree = head;
    else
        tree_compute_id(vcs, &head, changed, &work_tree->tree);
    return true;
}

void work_tree_clear(WorkTree *work_tree)
{
    g_clear_pointer(&work_tree->changes, g_array_unref);
}
