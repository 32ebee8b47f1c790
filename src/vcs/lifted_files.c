#include "vcs/lifted_files.h"

#include "base/journaled_files.h"
#include "base/text.h"
#include "vcs/object_format.h"
#include "vcs/repository.h"
#include "vcs/tree.h"

/* Maps a path to one more than the index of its last state among the first `count`. */
static GHashTable *index_states(const GArray *states, guint count)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++)
        g_hash_table_insert(index, file_states_at(states, i)->path, GUINT_TO_POINTER(i + 1));
    return index;
}

static bool find_tracked(Vcs *vcs, const ObjectId *head, const GArray *states, GHashTable *index,
                         const char *path, FileState *found)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(index, path));
    if (!place)
        return tree_find(vcs, head, path, found) == TRUTH_TRUE;
    *found = *file_states_at(states, place - 1);
    return found->mode != MODE_ABSENT;
}

static ObjectId hash_text(Vcs *vcs, const char *text)
{
    return object_id_compute(vcs->backend.hash, "blob", text, strlen(text));
}

static bool has_id(Vcs *vcs, const char *text, const ObjectId *id)
{
    ObjectId own = hash_text(vcs, text);
    return object_id_equal(&own, id);
}

/* The id that the file has now tells whether git converts its line ends. */
static ObjectId hash_real_text(Vcs *vcs, const RecordedFile *file, const ObjectId *now)
{
    const char *on_disk = text_or(file->patched, "");
    if (has_id(vcs, on_disk, now) || has_id(vcs, file->real, now))
        return hash_text(vcs, file->real);
    g_autofree char *patched = text_with_lf(on_disk);
    g_autofree char *real = text_with_lf(file->real);
    if (has_id(vcs, patched, now) || has_id(vcs, real, now))
        return hash_text(vcs, real);
    return object_id_from(NULL);
}

void lifted_files_add_real(Vcs *vcs, const ObjectId *head, GArray *states, guint staged_count)
{
    g_autoptr(GPtrArray) lifted = journaled_now_lifted();
    if (!lifted->len)
        return;
    g_autoptr(GHashTable) staged = index_states(states, staged_count);
    g_autoptr(GHashTable) newest = index_states(states, states->len);
    for (guint i = 0; i < lifted->len; i++) {
        const RecordedFile *file = lifted->pdata[i];
        g_autofree char *path = vcs_path_of(vcs, file->path);
        FileState now;
        /* The disk tells nothing about a file that the lift has deleted. */
        if (!path || !find_tracked(vcs, head, states, file->patched ? newest : staged, path, &now))
            continue;
        if (!file->real) {
            file_states_add(states, path, MODE_ABSENT, NULL);
            continue;
        }
        ObjectId real = hash_real_text(vcs, file, &now.id);
        file_states_add(states, path, now.mode, &real);
    }
}
