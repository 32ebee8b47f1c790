#include "vcs/tree_folder.h"

#include "base/folder_text.h"
#include "vcs/object_format.h"
#include "vcs/objects.h"
#include "vcs/repository.h"
#include "vcs/tree.h"

/* False if git lacks the file's text. */
static bool add_member(Vcs *vcs, const char *name, const FileState *file, GArray *members)
{
    ObjectId empty = object_id_compute(vcs->backend.hash, "blob", "", 0);
    if (file->mode == MODE_FOLDER || file->mode == MODE_SUBMODULE) {
        folder_members_add(members, MEMBER_FOLDER, name, NULL);
    } else if (file->mode == MODE_LINK) {
        folder_members_add(members, MEMBER_LINK, name, NULL);
    } else if (object_id_equal(&file->id, &empty)) {
        folder_members_add(members, MEMBER_FILE, name, "");
    } else {
        g_autoptr(GBytes) blob = vcs_read_blob(vcs, &file->id);
        if (!blob)
            return false;
        size_t size = g_bytes_get_size(blob);
        g_autofree char *text = g_strndup(g_bytes_get_data(blob, NULL), size);
        if (text && strlen(text) == size)
            folder_members_add(members, MEMBER_FILE, name, text);
        else
            folder_members_add(members, MEMBER_UNREADABLE, name, NULL);
    }
    return true;
}

static void lay_over(GHashTable *files, const GArray *staged, const char *path)
{
    static const FileState inner_folder = {.mode = MODE_FOLDER};
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    for (guint i = 0; i < staged->len; i++) {
        const FileState *file = file_states_at(staged, i);
        if (!g_str_has_prefix(file->path, prefix))
            continue;
        const char *rest = file->path + strlen(prefix);
        g_autofree char *name = g_strndup(rest, strcspn(rest, "/"));
        bool is_member = g_str_equal(name, rest);
        if (file->mode != MODE_ABSENT)
            g_hash_table_insert(files, g_steal_pointer(&name),
                                (FileState *)(is_member ? file : &inner_folder));
        else if (is_member)
            g_hash_table_remove(files, name);
    }
}

char *tree_folder_read(Vcs *vcs, const ObjectId *tree, const GArray *staged, const char *path)
{
    ObjectId folder;
    if (tree_find_folder(vcs, tree, path, &folder) == TRUTH_UNKNOWN)
        return NULL;
    g_autoptr(GArray) committed = tree_list(vcs, &folder);
    if (!committed)
        return NULL;
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < committed->len; i++)
        g_hash_table_insert(files, g_strdup(file_states_at(committed, i)->path),
                            file_states_at(committed, i));
    lay_over(files, staged, path);
    g_autoptr(GArray) members = folder_members_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, files);
    for (void *name, *file; g_hash_table_iter_next(&all, &name, &file);)
        if (!add_member(vcs, name, file, members))
            return NULL;
    return folder_text_of(members);
}
