#include "vcs/lifted_files.h"

#include "base/journaled_files.h"
#include "base/text.h"
#include "vcs/object_format.h"
#include "vcs/repository.h"
#include "vcs/tree.h"

static bool find_tracked(Vcs *vcs, const ObjectId *head, const GArray *states, const char *path,
                         FileState *found)
{
    for (guint i = states->len; i > 0; i--) {
        *found = *file_states_at(states, i - 1);
        if (g_str_equal(found->path, path))
            return found->mode != MODE_ABSENT;
    }
    return tree_find(vcs, head, path, found) == TRUTH_TRUE;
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
    if (has_id(vcs, file->patched, now) || has_id(vcs, file->real, now))
        return hash_text(vcs, file->real);
    g_autofree char *patched = text_with_lf(file->patched);
    g_autofree char *real = text_with_lf(file->real);
    if (has_id(vcs, patched, now) || has_id(vcs, real, now))
        return hash_text(vcs, real);
    return object_id_from(NULL);
}

void lifted_files_add_real(Vcs *vcs, const ObjectId *head, GArray *states)
{
    g_autoptr(GPtrArray) lifted = journaled_now_lifted();
    for (guint i = 0; i < lifted->len; i++) {
        const RecordedFile *file = lifted->pdata[i];
        g_autofree char *path = vcs_path_of(vcs, file->path);
        FileState now;
        if (!path || !find_tracked(vcs, head, states, path, &now))
            continue;
        ObjectId real = hash_real_text(vcs, file, &now.id);
        file_states_add(states, path, now.mode, &real);
    }
}
