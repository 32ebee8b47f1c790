#include "ops/hook/lifted_lists.h"

#include "base/file.h"
#include "base/folder_text.h"
#include "base/journaled_files.h"
#include "base/text.h"
#include "vcs/snapshot.h"

static char *read_from(Snapshot *snapshot, const char *path)
{
    Origin origin = snapshot_origin(snapshot);
    return origin.read(origin.data, path, NULL);
}

static bool check_file(Snapshot *index, Snapshot *head, const char *path, GError **error)
{
    g_autofree char *staged = read_from(index, path);
    g_autofree char *committed = read_from(head, path);
    return !staged || g_strcmp0(staged, committed) == 0 || journaled_check_staged(path, staged, error);
}

/* Empty if it lacks the folder. */
static GArray *list_members(Snapshot *snapshot, const char *folder)
{
    Origin origin = snapshot_origin(snapshot);
    g_autofree char *text = origin.read_folder(origin.data, folder, NULL);
    return folder_members_parse(text_or(text, ""));
}

/* Fails if the commit deletes a file that the folder really has. */
static bool check_folder(Snapshot *index, Snapshot *head, const char *folder, GError **error)
{
    g_autofree char *real_text = journaled_read_folder(folder, NULL);
    g_autoptr(GArray) real = folder_members_parse(text_or(real_text, ""));
    g_autoptr(GArray) staged = list_members(index, folder);
    g_autoptr(GArray) committed = list_members(head, folder);
    g_autoptr(GHashTable) real_names = folder_members_index(real);
    g_autoptr(GHashTable) staged_names = folder_members_index(staged);
    for (guint i = 0; i < committed->len && !snapshot_met_a_gap(index); i++) {
        const char *name = folder_member_at(committed, i)->name;
        if (g_hash_table_contains(staged_names, name) || !g_hash_table_contains(real_names, name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *word = text_shell_word(folder);
        return fail_at(error, path, 0,
                       "its deletion was staged while entries were lifted; when no unskip runs tests here, "
                       "stage the folder again with `git add -- %s`",
                       word);
    }
    return true;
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
        g_autoptr(GError) fault = NULL;
        bool is_fine = g_file_test(path, G_FILE_TEST_IS_DIR) ? check_folder(index, head, path, &fault)
                                                             : check_file(index, head, path, &fault);
        if (!is_fine)
            return g_strdup(fault->message);
    }
    return NULL;
}
