#include "vcs/tree.h"

#include "base/digest.h"
#include "vcs/object_format.h"
#include "vcs/repository.h"

/* Steps through a stored tree, whose entries are "MODE NAME", a zero byte, and an id in binary. */
typedef struct {
    const char *next;
    const char *end;
    size_t id_size;
    FileMode mode;
    const char *name;
    const guint8 *id;
} TreeCursor;

static TreeCursor cursor_start(Vcs *vcs, GBytes *object)
{
    gsize size;
    const char *data = g_bytes_get_data(object, &size);
    return (TreeCursor){
        .next = data,
        .end = size ? data + size : data,
        .id_size = (size_t)g_checksum_type_get_length(vcs->backend.hash),
    };
}

static bool cursor_is_at_end(const TreeCursor *cursor)
{
    return cursor->next == cursor->end;
}

/* False at the end, and at a damaged entry. */
static bool cursor_advance(TreeCursor *cursor)
{
    if (cursor_is_at_end(cursor))
        return false;
    const char *end_of_name = memchr(cursor->next, '\0', (size_t)(cursor->end - cursor->next));
    if (!end_of_name || (size_t)(cursor->end - end_of_name) <= cursor->id_size)
        return false;
    char *space;
    cursor->mode = (FileMode)g_ascii_strtoull(cursor->next, &space, 8);
    if (*space != ' ')
        return false;
    cursor->name = space + 1;
    cursor->id = (const guint8 *)end_of_name + 1;
    cursor->next = end_of_name + 1 + cursor->id_size;
    return true;
}

GArray *tree_list(Vcs *vcs, const ObjectId *tree)
{
    g_autoptr(GArray) entries = file_states_new();
    if (!object_id_is_set(tree))
        return g_steal_pointer(&entries);
    g_autoptr(GBytes) object = vcs_read_object(vcs, tree, OBJECT_TREE);
    if (!object)
        return NULL;
    TreeCursor cursor = cursor_start(vcs, object);
    while (cursor_advance(&cursor)) {
        ObjectId id = object_id_from_bytes(cursor.id, cursor.id_size);
        file_states_add(entries, cursor.name, cursor.mode, &id);
    }
    if (!cursor_is_at_end(&cursor))
        return NULL;
    file_states_sort(entries);
    return g_steal_pointer(&entries);
}

/* Each of many files is looked for in the same few folders. Lends the object until the next call. */
static GBytes *recall_tree(Vcs *vcs, const ObjectId *id)
{
    const guint most_kept = 1024;
    if (!vcs_is_readable(vcs))
        return NULL;
    GBytes *object = g_hash_table_lookup(vcs->trees, id->hex);
    if (object)
        return object;
    if (g_hash_table_size(vcs->trees) >= most_kept) {
        g_hash_table_remove_all(vcs->tree_indexes);
        g_hash_table_remove_all(vcs->trees);
    }
    object = vcs_read_object(vcs, id, OBJECT_TREE);
    if (object)
        g_hash_table_insert(vcs->trees, g_strdup(id->hex), object);
    return object;
}

/* NULL if the tree is damaged. */
static GHashTable *index_entries(TreeCursor cursor)
{
    g_autoptr(GHashTable) starts = g_hash_table_new(digest_string_hash, g_str_equal);
    for (const char *start = cursor.next; cursor_advance(&cursor); start = cursor.next)
        g_hash_table_insert(starts, (char *)cursor.name, (char *)start);
    return cursor_is_at_end(&cursor) ? g_steal_pointer(&starts) : NULL;
}

/* Each of the thousands of files in one folder may be looked for. So in a big tree, this moves the cursor to
 * the name, or to the end. */
static void cursor_skip_to(Vcs *vcs, const ObjectId *id, TreeCursor *cursor, const char *name)
{
    const ptrdiff_t least_indexed_bytes = 16384;
    const guint most_kept = 8;
    if (cursor->end - cursor->next < least_indexed_bytes)
        return;
    GHashTable *starts = g_hash_table_lookup(vcs->tree_indexes, id->hex);
    if (!starts) {
        starts = index_entries(*cursor);
        if (!starts)
            return;
        if (g_hash_table_size(vcs->tree_indexes) >= most_kept)
            g_hash_table_remove_all(vcs->tree_indexes);
        g_hash_table_insert(vcs->tree_indexes, g_strdup(id->hex), starts);
    }
    const char *start = g_hash_table_lookup(starts, name);
    cursor->next = start ? start : cursor->end;
}

/* Replaces `entry`, a folder, with what it has under this name. */
static Truth descend(Vcs *vcs, FileState *entry, const char *name)
{
    if (entry->mode == MODE_SUBMODULE)
        return TRUTH_UNKNOWN;
    if (entry->mode != MODE_FOLDER || !object_id_is_set(&entry->id))
        return TRUTH_FALSE;
    GBytes *object = recall_tree(vcs, &entry->id);
    if (!object)
        return TRUTH_UNKNOWN;
    TreeCursor cursor = cursor_start(vcs, object);
    cursor_skip_to(vcs, &entry->id, &cursor, name);
    while (cursor_advance(&cursor)) {
        if (g_str_equal(cursor.name, name)) {
            entry->mode = cursor.mode;
            entry->id = object_id_from_bytes(cursor.id, cursor.id_size);
            return TRUTH_TRUE;
        }
    }
    return cursor_is_at_end(&cursor) ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

static Truth find_entry(Vcs *vcs, const ObjectId *tree, const char *path, FileState *entry)
{
    *entry = (FileState){.mode = MODE_FOLDER, .id = *tree};
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    Truth found = TRUTH_TRUE;
    for (char **name = names; *name && found == TRUTH_TRUE; name++)
        found = descend(vcs, entry, *name);
    return found;
}

Truth tree_find(Vcs *vcs, const ObjectId *tree, const char *path, FileState *file)
{
    *file = (FileState){0};
    FileState entry;
    Truth found = find_entry(vcs, tree, path, &entry);
    if (found != TRUTH_TRUE)
        return found;
    if (entry.mode == MODE_FOLDER)
        return TRUTH_FALSE;
    *file = entry;
    return TRUTH_TRUE;
}

Truth tree_find_folder(Vcs *vcs, const ObjectId *tree, const char *path, ObjectId *folder)
{
    *folder = (ObjectId){0};
    FileState entry;
    Truth found = find_entry(vcs, tree, path, &entry);
    if (found != TRUTH_TRUE)
        return found;
    if (entry.mode != MODE_FOLDER)
        return TRUTH_FALSE;
    *folder = entry.id;
    return TRUTH_TRUE;
}

static const FileState NOTHING = {0};

static const FileState *find_or_nothing(GArray *entries, const char *name)
{
    const FileState *entry = file_states_find(entries, name);
    return entry ? entry : &NOTHING;
}

static const FileState *as_folder(const FileState *entry)
{
    return entry->mode == MODE_FOLDER ? entry : &NOTHING;
}

static const FileState *as_file(const FileState *entry)
{
    return entry->mode == MODE_FOLDER ? &NOTHING : entry;
}

typedef struct {
    Vcs *vcs;
    GArray *changed;
} TreeDiff;

static bool diff_folders(TreeDiff *diff, const char *prefix, const ObjectId *before, const ObjectId *after);

/* A name can be a file on one side and a folder on the other. */
static bool diff_entries(TreeDiff *diff, const char *prefix, const FileState *before, const FileState *after)
{
    if (file_state_equal(before, after))
        return true;
    g_autofree char *path = g_strconcat(prefix, after->path ? after->path : before->path, NULL);
    const FileState *file = as_file(after);
    if (!file_state_equal(as_file(before), file))
        file_states_add(diff->changed, path, file->mode, &file->id);
    g_autofree char *inner_prefix = g_strconcat(path, "/", NULL);
    return diff_folders(diff, inner_prefix, &as_folder(before)->id, &as_folder(after)->id);
}

static bool diff_folders(TreeDiff *diff, const char *prefix, const ObjectId *before, const ObjectId *after)
{
    if (object_id_equal(before, after))
        return true;
    g_autoptr(GArray) old_entries = tree_list(diff->vcs, before);
    g_autoptr(GArray) new_entries = tree_list(diff->vcs, after);
    if (!old_entries || !new_entries)
        return false;
    for (guint i = 0; i < old_entries->len; i++) {
        const FileState *entry = file_states_at(old_entries, i);
        if (!diff_entries(diff, prefix, entry, find_or_nothing(new_entries, entry->path)))
            return false;
    }
    for (guint i = 0; i < new_entries->len; i++) {
        const FileState *entry = file_states_at(new_entries, i);
        if (!file_states_find(old_entries, entry->path) && !diff_entries(diff, prefix, &NOTHING, entry))
            return false;
    }
    return true;
}

bool tree_diff(Vcs *vcs, const ObjectId *before, const ObjectId *after, GArray *changed)
{
    TreeDiff diff = {.vcs = vcs, .changed = changed};
    return diff_folders(&diff, "", before, after);
}

/* `entries` are in git's order, in which a folder's name ends with a slash. */
static ObjectId hash_entries(Vcs *vcs, const GArray *entries)
{
    g_autoptr(GString) object = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const FileState *entry = file_states_at(entries, i);
        int length = (int)strcspn(entry->path, "/");
        g_string_append_printf(object, "%o %.*s", (unsigned)entry->mode, length, entry->path);
        g_string_append_c(object, '\0');
        object_id_append_bytes(&entry->id, object);
    }
    return object_id_compute(vcs->backend.hash, "tree", object->str, object->len);
}

/* Takes the changes from `*next` on that lie in the folder `name`, and gives them with paths from there. */
static GArray *take_folder(const GArray *changed, guint *next, const char *name_and_slash)
{
    GArray *inside = file_states_new();
    while (*next < changed->len) {
        const FileState *file = file_states_at(changed, *next);
        if (!g_str_has_prefix(file->path, name_and_slash))
            break;
        file_states_add(inside, file->path + strlen(name_and_slash), file->mode, &file->id);
        ++*next;
    }
    return inside;
}

/* The entries of `tree` after the changes, in git's order and with a slash after each folder's name. */
static GArray *apply_changes(Vcs *vcs, const ObjectId *tree, const GArray *changed)
{
    g_autoptr(GArray) old_entries = tree_list(vcs, tree);
    if (!old_entries)
        return NULL;
    g_autoptr(GArray) entries = file_states_new();
    g_autoptr(GHashTable) replaced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint next = 0;
    while (next < changed->len) {
        const FileState *file = file_states_at(changed, next);
        char *name = g_strndup(file->path, strcspn(file->path, "/"));
        g_hash_table_add(replaced, name);
        if (g_str_equal(name, file->path)) {
            if (file->mode != MODE_ABSENT)
                file_states_add(entries, name, file->mode, &file->id);
            next++;
            continue;
        }
        g_autofree char *folder = g_strconcat(name, "/", NULL);
        g_autoptr(GArray) inside = take_folder(changed, &next, folder);
        g_autoptr(GArray) inner =
            apply_changes(vcs, &as_folder(find_or_nothing(old_entries, name))->id, inside);
        if (!inner)
            return NULL;
        ObjectId id = hash_entries(vcs, inner);
        if (inner->len > 0)
            file_states_add(entries, folder, MODE_FOLDER, &id);
    }
    for (guint i = 0; i < old_entries->len; i++) {
        const FileState *entry = file_states_at(old_entries, i);
        g_autofree char *name = g_strconcat(entry->path, entry->mode == MODE_FOLDER ? "/" : "", NULL);
        if (!g_hash_table_contains(replaced, entry->path))
            file_states_add(entries, name, entry->mode, &entry->id);
    }
    file_states_sort(entries);
    return g_steal_pointer(&entries);
}

bool tree_compute_id(Vcs *vcs, const ObjectId *tree, const GArray *changed, ObjectId *result)
{
    g_autoptr(GArray) entries = apply_changes(vcs, tree, changed);
    if (!entries)
        return false;
    *result = hash_entries(vcs, entries);
    return true;
}
