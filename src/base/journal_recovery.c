#include "base/journal_recovery.h"

#include "base/file.h"
#include "base/journal_edited.h"
#include "base/journal_lifts.h"
#include "base/journal_links.h"
#include "base/replace.h"
#include "base/text.h"

enum { DYING_TICK_US = 5000, MOST_DYING_TICKS = 2000, MOST_FILES_NAMED = 5 };

void recovery_note(GPtrArray *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (notes && !g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
}

static bool give_real_text(const JournalFolder *folder, const RecordedFile *file, const char *path,
                           GError **error)
{
    /* git takes a folder away with its last file. */
    if (!file->patched) {
        g_autofree char *parent = g_path_get_dirname(file->path);
        g_mkdir_with_parents(parent, 0777);
    }
    if (file->real && links_put_back(folder, file))
        return true;
    return file_replace(path, file->real, error);
}

static bool put_file_back(const JournalFolder *folder, const RecordedFile *file, GPtrArray *restored,
                          GError **error)
{
    g_autofree char *path = path_tidy(file->path);
    if (file_has_text(file->path, file->real))
        return true;
    if (file_has_text(file->path, file->patched)) {
        if (!give_real_text(folder, file, path, error))
            return false;
        if (restored)
            g_ptr_array_add(restored, g_steal_pointer(&path));
        return true;
    }
    /* Someone has made the new file their own. */
    if (!file->real)
        return true;
    bool is_kept;
    if (!edited_keep(folder, file, &is_kept, error))
        return false;
    g_autofree char *now = file_read_source(file->path, NULL);
    return !is_kept || !now || lifts_remember(folder, file->path, now, error);
}

static bool settle_file(const JournalFolder *folder, const RecordedFile *file, GPtrArray *restored,
                        GError **error)
{
    /* The record is about to go, and may have the only copy of the real text. */
    if (file->is_foreign) {
        g_autofree char *copy = record_name_copy(folder, file, REAL_COPY);
        return journal_folder_write(folder, copy, text_or(file->real, ""), error);
    }
    if (!put_file_back(folder, file, restored, error))
        return false;
    links_forget(folder, file);
    return true;
}

static GHashTable *collect_folders(const GPtrArray *record)
{
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        if (!file->is_foreign)
            g_hash_table_add(folders, g_path_get_dirname(file->path));
    }
    return folders;
}

bool recovery_put_back(const JournalFolder *folder, const char *name, const GPtrArray *record,
                       GPtrArray *restored, GError **error)
{
    bool ok = true;
    /* One file that cannot be written does not hold up the others. */
    for (guint i = 0; i < record->len; i++)
        if (!settle_file(folder, record->pdata[i], restored, ok ? error : NULL))
            ok = false;
    g_autoptr(GHashTable) folders = collect_folders(record);
    folders_sync(folders);
    return ok && journal_folder_remove(folder, name, error);
}

/* A folder that is a list has thousands of files, so it is searched only once. */
static void clear_leftovers(const GPtrArray *record)
{
    g_autoptr(GHashTable) cleared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        if (file->is_foreign)
            continue;
        g_autofree char *parent = g_path_get_dirname(file->path);
        if (file->real && file->patched)
            file_clear_leftovers(file->path);
        else if (g_hash_table_add(cleared, g_strdup(parent)))
            folder_clear_leftovers(parent);
    }
}

static void note_foreign_files(const JournalFolder *folder, const GPtrArray *record, GPtrArray *notes)
{
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        if (!file->is_foreign)
            continue;
        g_autofree char *name = record_name_copy(folder, file, REAL_COPY);
        g_autofree char *copy = journal_folder_file(folder, name);
        recovery_note(notes,
                      "%s is left as it is: it lies outside the checkout, and the journal that calls it "
                      "patched was copied from elsewhere; the text that it calls real is in %s",
                      file->path, copy);
    }
}

static char *name_files(const GPtrArray *paths)
{
    GString *names = g_string_new(paths->pdata[0]);
    for (guint i = 1; i < MIN(paths->len, MOST_FILES_NAMED); i++)
        g_string_append_printf(names, ", %s", (char *)paths->pdata[i]);
    if (paths->len > MOST_FILES_NAMED)
        g_string_append_printf(names, " and %u more", paths->len - MOST_FILES_NAMED);
    return g_string_free(names, FALSE);
}

/* `restored` gets the names of the files, or NULL if none had to be put back. */
static bool undo_record(const JournalFolder *folder, const char *name, GPtrArray *notes, char **restored,
                        GError **error)
{
    g_autoptr(GPtrArray) record = record_load(folder, name, error);
    if (!record)
        return false;
    if (!record->len)
        return true;
    clear_leftovers(record);
    if (record_is_whole_edit(name, record))
        return journal_folder_remove(folder, name, error);
    note_foreign_files(folder, record, notes);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool ok = recovery_put_back(folder, name, record, paths, error);
    if (paths->len)
        *restored = name_files(paths);
    return ok;
}

void recovery_await_children(const JournalFolder *folder)
{
    for (int i = 0; i < MOST_DYING_TICKS; i++) {
        /* A command that has its turn has waited already, and any children are its own. */
        if (!journal_lock_is_taken(folder, JOURNAL_LOCK_CHILDREN) || journal_is_signed(folder))
            return;
        g_usleep(DYING_TICK_US);
    }
}

static bool undo_lift(const JournalFolder *folder, GPtrArray *notes, GError **error)
{
    if (!journal_folder_has(folder, RECORD_OF_LIFT) || journal_lock_is_taken(folder, JOURNAL_LOCK_PATCH))
        return true;
    recovery_await_children(folder);
    g_autofree char *restored = NULL;
    bool ok = undo_record(folder, RECORD_OF_LIFT, notes, &restored, error);
    if (restored)
        recovery_note(notes,
                      "put back %s, which an interrupted run had left with entries lifted; if a build was "
                      "made from that, run it again",
                      restored);
    return ok;
}

static bool undo_write(const JournalFolder *folder, GPtrArray *notes, GError **error)
{
    g_autofree char *restored = NULL;
    bool ok = undo_record(folder, RECORD_OF_WRITE, notes, &restored, error);
    if (restored)
        recovery_note(notes, "put back %s, as an edit of several files was interrupted; make it again",
                      restored);
    return ok;
}

bool recovery_run(const JournalFolder *folder, GPtrArray *notes, GError **error)
{
    folder_clear_leftovers(folder->path);
    if (!undo_write(folder, notes, error) || !undo_lift(folder, notes, error))
        return false;
    g_autoptr(GPtrArray) edited = edited_update(folder, error);
    for (guint i = 0; edited && i < edited->len; i++) {
        g_autofree char *description = edited_describe(folder, edited->pdata[i]);
        recovery_note(notes, "%s", description);
    }
    return edited;
}
