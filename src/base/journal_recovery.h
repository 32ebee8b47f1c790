/* Putting recorded files back. The caller holds JOURNAL_LOCK_FILES alone. */
#pragma once

#include "base/journal_record.h"

/* Gives each file that has its patched text the real one, and then removes the record `name`. A file that has
 * neither text goes to journal_edited.h. Adds the paths that it put back to `restored`, which may be NULL. */
bool recovery_put_back(const JournalFolder *folder, const char *name, const GPtrArray *record,
                       GPtrArray *restored, GError **error);
/* Waits until the children of a killed command are gone, and needs no lock. A compiler that outlived the
 * restoring could write an object that looks newer than the real list. */
void recovery_await_children(const JournalFolder *folder);
/* Undoes what dead processes left. `notes` gets what was done, and what the user has to do; it may be NULL.
 */
bool recovery_run(const JournalFolder *folder, GPtrArray *notes, GError **error);
/* Adds a note unless it is there. */
void recovery_note(GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);
