#include "base/journal_recovery.h"

#include "base/file.h"
#include "base/journal_edited.h"
#include "base/journal_lifts.h"
#include "base/journal_links.h"
#include "base/replace.h"

enum { DYING_TICK_US = 5000, MOST_DYING_TICKS = 2000 };

void recovery_note(GPtrArray *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (notes && !g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
}

static bool put_file_back(const JournalFolder *folder, const RecordedFile *file, GPtrArray *restored,
                          GError **error)
{
    g_autofree char *path = path_tidy(file->path);
    g_autofree char *now = file_read_source(file->path, NULL);
    if (g_strcmp0(now, file->real) == 0)
        return true;
    if (g_strcmp0(now, file->patched) == 0) {
        if (!links_put_back(folder, file) && !file_replace(path, file->real, error))
            return false;
        if (restored)
            g_ptr_array_add(restored, g_steal_pointer(&path));
        return true;
    }
    bool is_kept;
    if (!edited_keep(folder, file, &is_kept, error))
        return false;
    return !is_kept || !now || lifts_remember(folder, file->path, now, error);
}

static bool settle_file(const JournalFolder *folder, const RecordedFile *file, GPtrArray *restored,
                        GError **error)
{
    /* The record is about to go, and may have the only copy of the real text. */
    if (file->is_foreign) {
        g_autofree char *copy = record_name_copy(folder, file, REAL_COPY);
        return journal_folder_write(folder, copy, file->real, error);
    }
    if (!put_file_back(folder, file, restored, error))
        return false;
    links_forget(folder, file);
    return true;
}

bool recovery_put_back(const JournalFolder *folder, const char *name, const GPtrArray *record,
                       GPtrArray *restored, GError **error)
{
    bool ok = true;
    /* One file that cannot be written does not hold up the others. */
    for (guint i = 0; i < record->len; i++)
        if (!settle_file(folder, record->pdata[i], restored, ok ? error : NULL))
            ok = false;
    return ok && journal_folder_remove(folder, name, error);
}

static void clear_leftovers(const GPtrArray *record)
{
    for (guint i = 0; i < record->len; i++) {
        const RecordedFile *file = record->pdata[i];
        if (!file->is_foreign)
            file_clear_leftovers(file->path);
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
    g_ptr_array_add(paths, NULL);
    if (paths->pdata[0])
        *restored = g_strjoinv(", ", (char **)paths->pdata);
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
