#include "vcs/carried_edit.h"

void carried_edit_free(CarriedEdit *edit)
{
    BlobChange *changes[] = {&edit->committed, &edit->staged};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_free(changes[i]->mode);
        g_free(changes[i]->old_id);
        g_free(changes[i]->new_id);
    }
    g_free(edit->path);
    g_free(edit);
}

/* The words before the path in a listing of one file. */
static char **list_file(const GitCommand *git, const char *const *arguments, const char *if_missing,
                        GError **error)
{
    g_autoptr(GPtrArray) lines = git_command_run_fields(git, arguments, NULL, error);
    if (!lines)
        return NULL;
    if (!lines->len) {
        error_set(error, "%s", if_missing);
        return NULL;
    }
    char *line = lines->pdata[0];
    line[strcspn(line, "\t")] = '\0';
    return g_strsplit(line, " ", -1);
}

static bool find_committed(const GitCommand *git, const char *head, CarriedEdit *edit, GError **error)
{
    enum { MODE, TYPE, ID };
    g_auto(GStrv) words = list_file(git, GIT_ARGUMENTS("ls-tree", "-z", head, "--", edit->path),
                                    "it has never been committed", error);
    if (!words)
        return false;
    edit->committed = (BlobChange){.mode = g_strdup(words[MODE]), .old_id = g_strdup(words[ID])};
    return true;
}

static bool find_staged(const GitCommand *git, CarriedEdit *edit, GError **error)
{
    enum { TAG, MODE, ID, STAGE };
    g_auto(GStrv) words = list_file(git, GIT_ARGUMENTS("ls-files", "-z", "-v", "--stage", "--", edit->path),
                                    "its removal from git is staged", error);
    if (!words)
        return false;
    if (!g_str_equal(words[STAGE], "0"))
        return fail(error, "it has a conflict that is not resolved");
    edit->staged = (BlobChange){.mode = g_strdup(words[MODE]), .old_id = g_strdup(words[ID])};
    edit->is_assumed_unchanged = g_ascii_islower(*words[TAG]);
    edit->skips_work_tree = g_ascii_toupper(*words[TAG]) == 'S';
    return true;
}

/* `conversion` is an option of `git hash-object`. */
static char *store_blob(const GitCommand *git, const char *text, const char *conversion, GError **error)
{
    g_autoptr(GString) input = g_string_new(text);
    return git_command_run_line(git, GIT_ARGUMENTS("hash-object", "-w", "--stdin", conversion), input, error);
}

static bool unpack_blob(const GitCommand *git, const char *id, const Scratch *scratch, const char *name,
                        GError **error)
{
    g_autoptr(GString) blob = git_command_run(git, GIT_ARGUMENTS("cat-file", "blob", id), NULL, error);
    g_autofree char *path = scratch_path(scratch, name);
    return blob && g_file_set_contents_full(path, blob->str, (gssize)blob->len, G_FILE_SET_CONTENTS_NONE,
                                            0600, error);
}

static char *merge_blobs(const GitCommand *git, const char *target, const char *before, const char *after,
                         GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch || !unpack_blob(git, target, scratch, "target", error) ||
        !unpack_blob(git, before, scratch, "before", error) ||
        !unpack_blob(git, after, scratch, "after", error))
        return NULL;
    g_autofree char *ours = scratch_path(scratch, "target");
    g_autofree char *base = scratch_path(scratch, "before");
    g_autofree char *theirs = scratch_path(scratch, "after");
    g_autoptr(GString) merged =
        git_command_run(git, GIT_ARGUMENTS("merge-file", "--stdout", ours, base, theirs), NULL, NULL);
    if (!merged) {
        error_set(error, "the edit touches or borders on lines that you have changed and not committed");
        return NULL;
    }
    return store_blob(git, merged->str, "--no-filters", error);
}

static bool carry(const GitCommand *git, const Replacement *edit, BlobChange *change, GError **error)
{
    g_autoptr(GString) old =
        git_command_run(git, GIT_ARGUMENTS("cat-file", "blob", change->old_id), NULL, error);
    if (!old)
        return false;
    /* autocrlf leaves the line ends of a file that was committed with CRLF. */
    g_autofree char *as_for_path = g_strconcat("--path=", edit->path, NULL);
    const char *conversion = strstr(old->str, "\r\n") ? "--no-filters" : as_for_path;
    g_autofree char *before = store_blob(git, edit->old_text, conversion, error);
    g_autofree char *after = before ? store_blob(git, edit->text, conversion, error) : NULL;
    if (!after)
        return false;
    if (g_str_equal(before, change->old_id))
        change->new_id = g_steal_pointer(&after);
    else
        change->new_id = merge_blobs(git, change->old_id, before, after, error);
    return change->new_id;
}

static CarriedEdit *find_file(const GitCommand *git, const char *head, const char *path, GError **error)
{
    g_autoptr(CarriedEdit) carried = g_new0(CarriedEdit, 1);
    carried->path = g_strdup(path);
    if (find_committed(git, head, carried, error) && find_staged(git, carried, error))
        return g_steal_pointer(&carried);
    error_locate(error, path, 0);
    return NULL;
}

bool carried_edit_check(const GitCommand *git, const char *head, const char *path, GError **error)
{
    g_autoptr(CarriedEdit) carried = find_file(git, head, path, error);
    return carried;
}

CarriedEdit *carried_edit_new(const GitCommand *git, const char *head, const Replacement *edit,
                              GError **error)
{
    g_autoptr(CarriedEdit) carried = find_file(git, head, edit->path, error);
    if (!carried)
        return NULL;
    if (carry(git, edit, &carried->committed, error) && carry(git, edit, &carried->staged, error))
        return g_steal_pointer(&carried);
    error_locate(error, edit->path, 0);
    return NULL;
}
