/* Where a checkout keeps its journal, and the locks on it. The kernel gives up a lock when its holder dies.
 */
#pragma once

#include "base/error.h"

typedef struct {
    char *top;  /* of the checkout; absolute, and without symlinks */
    char *path; /* the folder in its .unskip */
    int fd;     /* of the lock file. Each JournalFolder has locks of its own, even within one process. */
} JournalFolder;

typedef enum {
    JOURNAL_LOCK_FILES,    /* for the moment in which files and their records are read or changed */
    JOURNAL_LOCK_TURN,     /* while a command runs tests */
    JOURNAL_LOCK_PATCH,    /* while the process that patched files is there to restore them */
    JOURNAL_LOCK_CHILDREN, /* until the last child of such a command is gone */
} JournalLock;

typedef enum { LOCK_SHARED, LOCK_ALONE } LockMode;

/* The .unskip in `top`, or what stands in for it. */
char *state_folder_locate(const char *top);
/* Makes that folder if need be, and has git ignore it. On failure errno has the cause. */
bool state_folder_make(const char *state);

/* The top of the git work tree. Outside git, the highest folder above that has a journal, or else `folder`.
 */
char *journal_find_top(const char *folder);
/* Adds a JournalFolder for each journal at or above `folder` that `journals` lacks. A submodule's files may
 * be in the journal of the checkout around it. */
void journal_folders_find(const char *folder, GPtrArray *journals);
/* The nearest folder at or above this real one that may have a journal; interned. Folders that share it have
 * the same journals. `known`, a table of strings, remembers the answers. */
const char *journal_find_region(const char *folder, GHashTable *known);
/* Makes it if need be. On failure errno has the cause. */
JournalFolder *journal_folder_make(const char *top, GError **error);
/* NULL if there is none. It may be read-only. */
JournalFolder *journal_folder_open(const char *top);
void journal_folder_free(JournalFolder *folder);

char *journal_folder_file(const JournalFolder *folder, const char *name);
/* Neither follows a symlink, which a cloned repository may have put there. */
bool journal_folder_write(const JournalFolder *folder, const char *name, const char *text, GError **error);
char *journal_folder_read(const JournalFolder *folder, const char *name, GError **error);
bool journal_folder_has(const JournalFolder *folder, const char *name);
bool journal_folder_remove(const JournalFolder *folder, const char *name, GError **error);
/* How the journal writes a resolved path: in ASCII, and from the top, so that the checkout can be moved. */
char *journal_escape_path(const JournalFolder *folder, const char *path);
/* NULL if it is no such path. */
char *journal_unescape_path(const JournalFolder *folder, const char *escaped);
/* A text that holds for this user and this very folder, and that no clone or archive can bring along. */
char *journal_folder_seal(const JournalFolder *folder);

/* On failure errno has the cause: EAGAIN if another holds the lock. */
bool journal_lock_try(const JournalFolder *folder, JournalLock lock, LockMode mode);
bool journal_lock_wait(const JournalFolder *folder, JournalLock lock, LockMode mode);
void journal_lock_release(const JournalFolder *folder, JournalLock lock);
bool journal_lock_is_taken(const JournalFolder *folder, JournalLock lock);
/* Tells others that this process has a turn. */
void journal_sign(const JournalFolder *folder);
bool journal_is_signed(const JournalFolder *folder);
bool journal_is_signed_by_self(const JournalFolder *folder);
/* "another unskip (process 123)" */
char *journal_name_holder(const JournalFolder *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(JournalFolder, journal_folder_free)
