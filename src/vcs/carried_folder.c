#include "vcs/carried_folder.h"

/* Each table maps a path to the words before it in one of git's listings. */
typedef struct {
    GHashTable *committed, *staged;
} FolderListings;

static bool read_listing(const GitCommand *git, const char *const *arguments, GHashTable *files,
                         GError **error)
{
    g_autoptr(GPtrArray) lines = git_command_run_fields(git, arguments, NULL, error);
    for (guint i = 0; lines && i < lines->len; i++) {
        char *path = lines->pdata[i];
        const char *words = strsep(&path, "\t");
        g_hash_table_insert(files, g_strdup(path), g_strsplit(words, " ", -1));
    }
    return lines != NULL;
}

static bool list_folder(const GitCommand *git, const char *head, const char *folder,
                        const FolderListings *listings, GError **error)
{
    return read_listing(git, GIT_ARGUMENTS("ls-tree", "-r", "-z", head, "--", folder), listings->committed,
                        error) &&
           read_listing(git, GIT_ARGUMENTS("ls-files", "-z", "--stage", "--", folder), listings->staged,
                        error);
}

static bool carry_file(const GitCommand *git, const FolderListings *listings, const Replacement *edit,
                       GPtrArray *carried, GError **error)
{
    enum { TREE_MODE, TREE_TYPE, TREE_ID };
    enum { INDEX_MODE, INDEX_ID, INDEX_STAGE };
    char **committed = g_hash_table_lookup(listings->committed, edit->path);
    char **staged = g_hash_table_lookup(listings->staged, edit->path);
    if (staged && !g_str_equal(staged[INDEX_STAGE], "0"))
        return fail_at(error, edit->path, 0, "it has a conflict that is not resolved");
    CarriedEdit *file = g_new0(CarriedEdit, 1);
    g_ptr_array_add(carried, file);
    file->path = g_strdup(edit->path);
    file->committed.mode = g_strdup(committed ? committed[TREE_MODE] : "100644");
    file->committed.old_id = committed ? g_strdup(committed[TREE_ID]) : NULL;
    file->staged.mode = g_strdup(staged ? staged[INDEX_MODE] : "100644");
    file->staged.old_id = staged ? g_strdup(staged[INDEX_ID]) : NULL;
    if (!edit->text)
        return true;
    g_autoptr(GString) input = g_string_new(edit->text);
    file->committed.new_id = git_command_run_line(
        git, GIT_ARGUMENTS("hash-object", "-w", "--stdin", "--path", edit->path), input, error);
    file->staged.new_id = g_strdup(file->committed.new_id);
    return file->committed.new_id != NULL;
}

bool carried_folder_add(const GitCommand *git, const char *head, const Replacement *edits, guint count,
                        GPtrArray *carried, GError **error)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) committed =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    g_autoptr(GHashTable) staged =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    FolderListings listings = {.committed = committed, .staged = staged};
    for (const Replacement *edit = edits; edit < edits + count; edit++) {
        if (replacement_keeps_file(edit))
            continue;
        g_autofree char *folder = g_path_get_dirname(edit->path);
        if (g_hash_table_add(folders, g_strdup(folder)) && !list_folder(git, head, folder, &listings, error))
            return false;
        if (!carry_file(git, &listings, edit, carried, error))
            return false;
    }
    return true;
}
