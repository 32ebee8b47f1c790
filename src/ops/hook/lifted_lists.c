#include "ops/hook/lifted_lists.h"

#include "base/file.h"
#include "base/journaled_files.h"
#include "vcs/snapshot.h"

static char *read_from(Snapshot *snapshot, const char *path)
{
    Origin origin = snapshot_origin(snapshot);
    return origin.read(origin.data, path, NULL);
}

char *hook_find_lifted_list(void)
{
    g_autoptr(GPtrArray) paths = journaled_ever_lifted();
    if (!paths->len)
        return NULL;
    g_autoptr(Vcs) vcs = vcs_open_for_hook(NULL);
    g_autoptr(Snapshot) index = snapshot_of_index(vcs, NULL);
    g_autoptr(Snapshot) head = snapshot_of_head(vcs, NULL);
    for (guint i = 0; index && head && i < paths->len; i++) {
        g_autofree char *path = path_tidy(paths->pdata[i]);
        g_autofree char *staged = read_from(index, path);
        g_autofree char *committed = read_from(head, path);
        g_autoptr(GError) fault = NULL;
        if (staged && g_strcmp0(staged, committed) != 0 && !journaled_check_staged(path, staged, &fault))
            return g_strdup(fault->message);
    }
    return NULL;
}
