/* Replacing the text files that people edit, so that the old or the new text is whole at every moment. */
#pragma once

#include "base/error.h"

#include <signal.h>

typedef struct {
    const char *path;
    const char *text;     /* NULL deletes the file */
    const char *old_text; /* put back if a later file cannot be changed; NULL if the file is new */
} Replacement;

/* It neither creates nor deletes it. */
static inline bool replacement_keeps_file(const Replacement *replacement)
{
    return replacement->text && replacement->old_text;
}

/* An array of Replacement that has its own copies of their strings. */
GArray *replacements_new(void);
void replacements_add(GArray *replacements, const Replacement *replacement);

/* Every text is on the disk before the first rename, so a full disk changes nothing. Keeps modes and, where
 * that is allowed, owners. Follows symlinks. */
bool files_replace(const Replacement *replacements, guint count, GError **error);
bool file_replace(const char *path, const char *text, GError **error);

/* Removes the temporary files that a kill left, of one file or of all in a folder. Nobody may be replacing
 * them. */
void file_clear_leftovers(const char *path);
void folder_clear_leftovers(const char *folder);
/* Puts the names in it on the disk. */
void folder_sync(const char *folder);
/* The same for a set of folders. */
void folders_sync(GHashTable *folders);
/* Gives the mask to go back to. */
sigset_t signals_block_all(void);
