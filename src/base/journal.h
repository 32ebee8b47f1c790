/* Patching a checkout's files for the time of a run, so that the next command can put them back after a kill.
 * The journal also keeps commands that run tests out of each other's way. */
#pragma once

#include "base/replace.h"

typedef struct Journal Journal;

typedef enum {
    JOURNAL_SHARE,  /* to run tests and patch nothing: many can, and they wait for one that has it alone */
    JOURNAL_WAIT,   /* alone, once the others are done */
    JOURNAL_REFUSE, /* alone, or it fails at once and names the other process */
} JournalAccess;

/* `folder` is any folder in the checkout. `notes` gets what had to be recovered, and may be NULL. A signal
 * that children_supervise() notes ends the waiting, with an error. */
Journal *journal_open(const char *folder, JournalAccess access, GPtrArray *notes, GError **error);
/* Patches all or none: not if a file is not its `old_text`. An earlier patch is restored first. */
bool journal_patch(Journal *journal, const Replacement *files, guint count, GError **error);
/* Fails if a file was edited meanwhile. That one is left alone, and the message tells how to merge it. */
bool journal_restore(Journal *journal, GError **error);
/* Restores, and unlocks. A fault goes to the notes. */
void journal_free(Journal *journal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)
