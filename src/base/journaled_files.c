#include "base/journaled_files.h"

#include "base/file.h"
#include "base/folder_text.h"
#include "base/journal_edited.h"
#include "base/journal_lifts.h"
#include "base/journal_recovery.h"
#include "base/known_paths.h"
#include "base/text.h"

#include <errno.h>

/* The last folder given to journaled_recover(); interned. */
static const char *home = ".";

bool journal_is_left_to_parent(void)
{
    return g_getenv("UNSKIP_PATCH");
}

static GPtrArray *journals_of_home(void)
{
    GPtrArray *journals = g_ptr_array_new_with_free_func((GDestroyNotify)journal_folder_free);
    if (!journal_is_left_to_parent())
        journal_folders_find(home, journals);
    return journals;
}

static void add_journals_of(const char *path, GPtrArray *journals)
{
    g_autofree char *resolved = path_resolve(path);
    g_autofree char *folder = g_path_get_dirname(resolved);
    if (!journal_is_left_to_parent())
        journal_folders_find(folder, journals);
}

static int compare_tops(const void *a, const void *b)
{
    return strcmp((*(JournalFolder *const *)a)->top, (*(JournalFolder *const *)b)->top);
}

/* Every process takes them in one order, so that none waits for another in a circle. */
static void lock_all(GPtrArray *journals, LockMode mode)
{
    g_ptr_array_sort(journals, compare_tops);
    for (guint i = 0; i < journals->len; i++)
        if (!journal_lock_wait(journals->pdata[i], JOURNAL_LOCK_FILES, mode))
            journal_lock_wait(journals->pdata[i], JOURNAL_LOCK_FILES, LOCK_SHARED);
}

void journaled_recover(const char *folder, GPtrArray *notes)
{
    g_autofree char *resolved = path_resolve(folder);
    home = g_intern_string(resolved);
    g_autoptr(GPtrArray) journals = journals_of_home();
    for (guint i = 0; i < journals->len; i++) {
        const JournalFolder *journal = journals->pdata[i];
        g_autoptr(GError) fault = NULL;
        if (journal_lock_wait(journal, JOURNAL_LOCK_FILES, LOCK_ALONE) &&
            !recovery_run(journal, notes, &fault))
            recovery_note(notes, "cannot undo what an interrupted command left: %s", fault->message);
        journal_lock_release(journal, JOURNAL_LOCK_FILES);
    }
}

static bool check_not_among(const JournalFolder *folder, const GPtrArray *edited, const char *path,
                            GError **error)
{
    const RecordedFile *file = record_find(edited, path);
    if (!file)
        return true;
    g_autofree char *description = edited_describe(folder, file);
    return fail(error, "%s", description);
}

static bool check_not_edited(const JournalFolder *folder, const char *path, GError **error)
{
    g_autoptr(GPtrArray) edited = edited_load(folder, error);
    return edited && check_not_among(folder, edited, path, error);
}

/* Turns `text`, which the disk has, into the real one. */
static bool see_through(const GPtrArray *record, const char *name, const char *path, char **text,
                        GError **error)
{
    const RecordedFile *file = record_find(record, path);
    if (!file || !file->real || !file->patched || g_str_equal(*text, file->real) ||
        record_is_whole_edit(name, record))
        return true;
    if (!g_str_equal(*text, file->patched))
        return fail_at(error, path, 0,
                       "it was edited while unskip has it patched, so it may lack entries; when that run has "
                       "ended, any command tells how to merge them back");
    g_free(*text);
    *text = g_strdup(file->real);
    return true;
}

typedef struct {
    const char *path;
    char **text;
    GError **error;
} FileReading;

static void see_through_journal(const JournalFolder *folder, const FileReading *readings, guint count)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) edited = edited_load(folder, &fault);
    g_autoptr(GPtrArray) lifted = edited ? record_load(folder, RECORD_OF_LIFT, &fault) : NULL;
    g_autoptr(GPtrArray) written = lifted ? record_load(folder, RECORD_OF_WRITE, &fault) : NULL;
    for (const FileReading *file = readings; file < readings + count; file++) {
        if (!*file->text)
            continue;
        if (!written)
            error_set(file->error, "%s", fault->message);
        if (!written || !check_not_among(folder, edited, file->path, file->error) ||
            !see_through(lifted, RECORD_OF_LIFT, file->path, file->text, file->error) ||
            !see_through(written, RECORD_OF_WRITE, file->path, file->text, file->error))
            g_clear_pointer(file->text, g_free);
    }
}

static GPtrArray *journals_of_file(const char *path)
{
    GPtrArray *journals = journals_of_home();
    add_journals_of(path, journals);
    return journals;
}

/* The files must have the same journals. */
static void read_together(const FileReading *readings, guint count)
{
    g_autoptr(GPtrArray) journals = journals_of_file(readings->path);
    lock_all(journals, LOCK_SHARED);
    for (guint i = 0; i < count; i++)
        *readings[i].text = file_read_source(readings[i].path, readings[i].error);
    for (guint i = 0; i < journals->len; i++)
        see_through_journal(journals->pdata[i], readings, count);
    /* A journal is there before its first patch, so without a new one the texts are the real ones. */
    g_autoptr(GPtrArray) journals_now = journals_of_file(readings->path);
    if (journals_now->len <= journals->len)
        return;
    g_ptr_array_set_size(journals, 0);
    for (guint i = 0; i < count; i++) {
        g_clear_pointer(readings[i].text, g_free);
        g_clear_error(readings[i].error);
    }
    read_together(readings, count);
}

char *journaled_read_text(const char *path, GError **error)
{
    /* A pipe can be read only once. */
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return file_read_source(path, error);
    char *text = NULL;
    read_together(&(FileReading){.path = path, .text = &text, .error = error}, 1);
    return text;
}

static void read_region(void *region G_GNUC_UNUSED, void *readings, void *data G_GNUC_UNUSED)
{
    read_together((FileReading *)((GArray *)readings)->data, ((GArray *)readings)->len);
}

GPtrArray *journaled_read_texts(const GPtrArray *paths)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(texts, (int)paths->len);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_region = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < paths->len; i++) {
        const char *real = known_real_path(paths->pdata[i]);
        if (!real)
            continue;
        g_autofree char *folder = g_path_get_dirname(real);
        const char *region = journal_find_region(folder, known);
        GArray *readings = g_hash_table_lookup(by_region, region);
        if (!readings) {
            readings = g_array_new(FALSE, FALSE, sizeof(FileReading));
            g_hash_table_insert(by_region, (char *)region, readings);
        }
        g_array_append_vals(readings,
                            &(FileReading){.path = paths->pdata[i], .text = (char **)&texts->pdata[i]}, 1);
    }
    g_hash_table_foreach(by_region, read_region, NULL);
    return texts;
}

/* Turns the members that the disk has into the real ones. */
static void see_through_members(const GPtrArray *record, const char *real_folder, GArray **members)
{
    g_autoptr(GArray) on_disk = *members;
    g_autoptr(GHashTable) present = folder_members_index(on_disk);
    *members = folder_members_new();
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        g_autofree char *parent = g_path_get_dirname(file->path);
        const char *name = strrchr(file->path, '/') + 1;
        if (file->is_foreign || !g_str_equal(parent, real_folder))
            continue;
        if (!file->real)
            g_hash_table_remove(present, name);
        else if (!g_hash_table_contains(present, name))
            folder_members_add(*members, MEMBER_FILE, name, file->real);
    }
    for (guint i = 0; i < on_disk->len; i++) {
        const FolderMember *member = folder_member_at(on_disk, i);
        if (g_hash_table_contains(present, member->name))
            folder_members_add(*members, member->kind, member->name, member->text);
    }
}

static bool see_through_folder(const JournalFolder *journal, const char *name, const char *path,
                               GArray **members, GError **error)
{
    g_autoptr(GPtrArray) record = record_load(journal, name, error);
    g_autofree char *real_folder = path_resolve(path);
    if (record && record->len && !record_is_whole_edit(name, record))
        see_through_members(record, real_folder, members);
    return record != NULL;
}

char *journaled_read_folder(const char *path, GError **error)
{
    g_autofree char *any_member = g_build_filename(path, ".member", NULL);
    g_autoptr(GPtrArray) journals = journals_of_file(any_member);
    lock_all(journals, LOCK_SHARED);
    g_autoptr(GArray) members = folder_members_read(path, error);
    if (!members)
        return NULL;
    for (guint i = 0; i < journals->len; i++)
        if (!see_through_folder(journals->pdata[i], RECORD_OF_LIFT, path, &members, error) ||
            !see_through_folder(journals->pdata[i], RECORD_OF_WRITE, path, &members, error))
            return NULL;
    /* As in read_together(). */
    g_autoptr(GPtrArray) journals_now = journals_of_file(any_member);
    if (journals_now->len <= journals->len)
        return folder_text_of(members);
    g_ptr_array_set_size(journals, 0);
    return journaled_read_folder(path, error);
}

bool journaled_check_free(const JournalFolder *folder, const Replacement *files, guint count, GError **error)
{
    g_autoptr(GPtrArray) lifted = record_load(folder, RECORD_OF_LIFT, error);
    g_autoptr(GPtrArray) edited = lifted ? edited_load(folder, error) : NULL;
    if (!edited)
        return false;
    for (guint i = 0; i < count; i++) {
        if (!check_not_among(folder, edited, files[i].path, error))
            return false;
        if (!record_find(lifted, files[i].path))
            continue;
        g_autofree char *holder = journal_name_holder(folder);
        return fail_at(error, files[i].path, 0,
                       "%s has lifted entries in it to run their tests, so nothing is written; try again "
                       "when that has ended",
                       holder);
    }
    return true;
}

static bool replace_recorded(const JournalFolder *folder, const GPtrArray *record, const Replacement *files,
                             guint count, GError **error)
{
    for (guint i = 0; i < count; i++)
        if (replacement_keeps_file(&files[i]) && !lifts_forget(folder, files[i].path, files[i].text, error))
            return false;
    if (!record_save(folder, RECORD_OF_WRITE, record, error))
        return false;
    if (files_replace(files, count, error) && journal_folder_remove(folder, RECORD_OF_WRITE, error))
        return true;
    recovery_put_back(folder, RECORD_OF_WRITE, record, NULL, NULL);
    return false;
}

/* `own` is NULL where no journal can be kept. */
static bool replace_locked(const GPtrArray *journals, const JournalFolder *own, const Replacement *files,
                           guint count, GError **error)
{
    if (own && !recovery_run(own, NULL, error))
        return false;
    for (guint i = 0; i < journals->len; i++)
        if (!journaled_check_free(journals->pdata[i], files, count, error))
            return false;
    g_autoptr(GPtrArray) record = record_of_replacements(files, count, error);
    if (!record)
        return false;
    if (!own)
        return files_replace(files, count, error);
    sigset_t before = signals_block_all();
    bool ok = replace_recorded(own, record, files, count, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

/* A list may be writable in a checkout whose top is not. Then `own` stays NULL. */
static bool make_own_journal(JournalFolder **own, GError **error)
{
    if (journal_is_left_to_parent())
        return true;
    g_autofree char *top = journal_find_top(home);
    g_autoptr(GError) fault = NULL;
    *own = journal_folder_make(top, &fault);
    if (*own || (errno != ENOSPC && errno != EDQUOT))
        return true;
    return fail(error, "%s", fault->message);
}

bool journaled_replace(const Replacement *files, guint count, GError **error)
{
    if (!count)
        return true;
    JournalFolder *own = NULL;
    if (!make_own_journal(&own, error))
        return false;
    g_autoptr(GPtrArray) journals = g_ptr_array_new_with_free_func((GDestroyNotify)journal_folder_free);
    if (own)
        g_ptr_array_add(journals, own);
    if (!journal_is_left_to_parent())
        journal_folders_find(home, journals);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *resolved = path_resolve(files[i].path);
        if (g_hash_table_add(folders, g_path_get_dirname(resolved)))
            add_journals_of(resolved, journals);
    }
    lock_all(journals, LOCK_ALONE);
    return replace_locked(journals, own, files, count, error);
}

GPtrArray *journaled_now_lifted(void)
{
    GPtrArray *lifted = record_new();
    g_autoptr(GPtrArray) journals = journals_of_home();
    for (guint i = 0; i < journals->len; i++) {
        GPtrArray *record = record_load(journals->pdata[i], RECORD_OF_LIFT, NULL);
        if (record)
            g_ptr_array_extend_and_steal(lifted, record);
    }
    return lifted;
}

bool journaled_is_lifted_by_other(void)
{
    g_autoptr(GPtrArray) journals = journals_of_home();
    for (guint i = 0; i < journals->len; i++) {
        const JournalFolder *folder = journals->pdata[i];
        if (journal_folder_has(folder, RECORD_OF_LIFT) && !journal_is_signed_by_self(folder))
            return true;
    }
    return journal_is_left_to_parent();
}

GPtrArray *journaled_ever_lifted(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) journals = journals_of_home();
    for (guint i = 0; i < journals->len; i++)
        lifts_add_paths(journals->pdata[i], paths);
    return paths;
}

static bool differs_only_in_line_ends(const char *a, const char *b)
{
    g_autofree char *plain_a = text_with_lf(a);
    g_autofree char *plain_b = text_with_lf(b);
    return g_str_equal(plain_a, plain_b);
}

static bool check_staged_in(const JournalFolder *folder, const char *path, const char *staged, GError **error)
{
    g_autoptr(GPtrArray) edited = edited_load(folder, error);
    g_autoptr(GPtrArray) lifted = edited ? record_load(folder, RECORD_OF_LIFT, error) : NULL;
    if (!lifted)
        return false;
    const RecordedFile *file = record_find(edited, path);
    if (file)
        return differs_only_in_line_ends(staged, text_or(file->real, "")) ||
               check_not_edited(folder, path, error);
    g_autofree char *on_disk = file_read_source(path, NULL);
    bool is_as_on_disk = on_disk && differs_only_in_line_ends(staged, on_disk);
    bool was_lifted = lifts_include(folder, path, staged);
    file = record_find(lifted, path);
    if (file && differs_only_in_line_ends(staged, text_or(file->real, "")))
        return true;
    if (file && (is_as_on_disk || was_lifted)) {
        g_autofree char *holder = journal_name_holder(folder);
        return fail_at(
            error, path, 0,
            "%s has lifted entries in it to run their tests; leave it out of the commit, or stage it "
            "again when that has ended",
            holder);
    }
    if (!was_lifted || is_as_on_disk)
        return true;
    g_autofree char *word = text_shell_word(path);
    return fail_at(error, path, 0,
                   "it was staged while entries were lifted; stage it again with `git add -- %s`", word);
}

bool journaled_check_staged(const char *path, const char *staged, GError **error)
{
    g_autoptr(GPtrArray) journals = journals_of_home();
    lock_all(journals, LOCK_SHARED);
    for (guint i = 0; i < journals->len; i++)
        if (!check_staged_in(journals->pdata[i], path, staged, error))
            return false;
    return true;
}
