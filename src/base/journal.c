#include "base/journal.h"

#include "base/child.h"
#include "base/journal_edited.h"
#include "base/journal_lifts.h"
#include "base/journal_links.h"
#include "base/journal_recovery.h"
#include "base/journaled_files.h"

#include <errno.h>

enum { TURN_TICK_US = 20000 };

struct Journal {
    JournalAccess access;
    JournalFolder *folder;   /* NULL if there can be none */
    GError *lack;            /* then why */
    JournalFolder *children; /* has the one lock that outlasts this process */
    GPtrArray *patched;      /* a record; NULL while nothing is patched */
    GPtrArray *notes;
};

static bool take_turn(Journal *journal, GError **error)
{
    LockMode mode = journal->access == JOURNAL_SHARE ? LOCK_SHARED : LOCK_ALONE;
    while (!journal_lock_try(journal->folder, JOURNAL_LOCK_TURN, mode)) {
        if (errno != EAGAIN) {
            fail_at(&journal->lack, journal->folder->path, 0, "cannot lock it: %s", g_strerror(errno));
            g_clear_pointer(&journal->folder, journal_folder_free);
            return true;
        }
        if (journal->access == JOURNAL_REFUSE || children_stop_signal()) {
            g_autofree char *holder = journal_name_holder(journal->folder);
            return fail(error, "%s is running tests in this checkout; try again when it has ended", holder);
        }
        g_usleep(TURN_TICK_US);
    }
    recovery_await_children(journal->folder);
    journal_sign(journal->folder);
    return true;
}

static bool recover(const Journal *journal, GError **error)
{
    if (!journal_lock_wait(journal->folder, JOURNAL_LOCK_FILES, LOCK_ALONE)) {
        if (!journal_folder_has(journal->folder, RECORD_OF_LIFT))
            return true;
        return fail_at(error, journal->folder->path, 0,
                       "an interrupted run left entries lifted, and this journal cannot be written");
    }
    bool ok = recovery_run(journal->folder, journal->notes, error);
    journal_lock_release(journal->folder, JOURNAL_LOCK_FILES);
    return ok;
}

Journal *journal_open(const char *folder, JournalAccess access, GPtrArray *notes, GError **error)
{
    g_autoptr(Journal) journal = g_new0(Journal, 1);
    journal->access = access;
    if (notes)
        journal->notes = g_ptr_array_ref(notes);
    if (journal_is_left_to_parent()) {
        error_set(&journal->lack, "no file can be patched from within a run that has entries lifted");
        return g_steal_pointer(&journal);
    }
    g_autofree char *top = journal_find_top(folder);
    journal->folder = journal_folder_make(top, &journal->lack);
    if (!journal->folder)
        journal->folder = journal_folder_open(top);
    if (journal->folder && !take_turn(journal, error))
        return NULL;
    if (!journal->folder)
        return g_steal_pointer(&journal);
    if (!recover(journal, error))
        return NULL;
    if (access != JOURNAL_SHARE)
        journal->children = journal_folder_open(top);
    if (journal->children && journal_lock_try(journal->children, JOURNAL_LOCK_CHILDREN, LOCK_SHARED))
        children_hold(journal->children->fd);
    return g_steal_pointer(&journal);
}

/* Deleted files are remembered by their folder. */
static bool remember_lifts(const JournalFolder *folder, const Replacement *files, guint count, GError **error)
{
    g_autoptr(GHashTable) parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Replacement *file = files; file < files + count; file++) {
        g_autofree char *parent = g_path_get_dirname(file->path);
        bool ok = true;
        if (replacement_keeps_file(file))
            ok = lifts_remember(folder, file->path, file->text, error);
        else if (g_hash_table_add(parents, g_strdup(parent)))
            ok = lifts_remember(folder, parent, "", error);
        if (!ok)
            return false;
    }
    return true;
}

static bool patch_locked(Journal *journal, const Replacement *files, guint count, GError **error)
{
    const JournalFolder *folder = journal->folder;
    if (!recovery_run(folder, journal->notes, error) || !journaled_check_free(folder, files, count, error))
        return false;
    g_autoptr(GPtrArray) record = record_of_replacements(files, count, error);
    if (!record || !remember_lifts(folder, files, count, error) ||
        !record_save(folder, RECORD_OF_LIFT, record, error))
        return false;
    for (guint i = 0; i < record->len; i++)
        links_keep(folder, record->pdata[i]);
    if (!files_replace(files, count, error)) {
        recovery_put_back(folder, RECORD_OF_LIFT, record, NULL, NULL);
        return false;
    }
    journal_lock_try(folder, JOURNAL_LOCK_PATCH, LOCK_ALONE);
    journal->patched = g_steal_pointer(&record);
    return true;
}

bool journal_patch(Journal *journal, const Replacement *files, guint count, GError **error)
{
    g_assert(journal->access != JOURNAL_SHARE || !count);
    if (!journal_restore(journal, error))
        return false;
    if (!count)
        return true;
    if (journal->lack)
        return fail(error, "%s", journal->lack->message);
    journal_lock_wait(journal->folder, JOURNAL_LOCK_FILES, LOCK_ALONE);
    bool ok = patch_locked(journal, files, count, error);
    journal_lock_release(journal->folder, JOURNAL_LOCK_FILES);
    return ok;
}

static bool restore_locked(const JournalFolder *folder, const GPtrArray *record, GError **error)
{
    g_autoptr(GPtrArray) restored = g_ptr_array_new_with_free_func(g_free);
    if (!recovery_put_back(folder, RECORD_OF_LIFT, record, restored, error)) {
        g_prefix_error(error, "entries are still lifted, until the next command puts them back: ");
        return false;
    }
    g_autoptr(GPtrArray) edited = record_load(folder, RECORD_OF_EDITED, error);
    if (!edited)
        return false;
    for (guint i = 0; i < edited->len; i++) {
        const RecordedFile *file = edited->pdata[i];
        g_autofree char *description = edited_describe(folder, file);
        if (record_find(record, file->path))
            return fail(error, "%s", description);
    }
    /* Nothing is lost, but the tests may have seen the entries in place. */
    if (restored->len < record->len)
        return fail(error, "a list was changed while its entries were lifted, so this run proves nothing");
    return true;
}

bool journal_restore(Journal *journal, GError **error)
{
    g_autoptr(GPtrArray) record = g_steal_pointer(&journal->patched);
    if (!record)
        return true;
    journal_lock_wait(journal->folder, JOURNAL_LOCK_FILES, LOCK_ALONE);
    bool ok = restore_locked(journal->folder, record, error);
    journal_lock_release(journal->folder, JOURNAL_LOCK_PATCH);
    journal_lock_release(journal->folder, JOURNAL_LOCK_FILES);
    return ok;
}

void journal_free(Journal *journal)
{
    g_autoptr(GError) fault = NULL;
    if (!journal_restore(journal, &fault))
        recovery_note(journal->notes, "%s", fault->message);
    if (journal->children)
        children_hold(-1);
    g_clear_pointer(&journal->children, journal_folder_free);
    g_clear_pointer(&journal->folder, journal_folder_free);
    g_clear_pointer(&journal->notes, g_ptr_array_unref);
    g_clear_error(&journal->lack);
    g_free(journal);
}
