/* Digests of the texts that files had while they were lifted. git may have staged one of them at the time,
 * and the hook must know it when it comes to be committed. */
#pragma once

#include "base/journal_folder.h"

bool lifts_remember(const JournalFolder *folder, const char *path, const char *text, GError **error);
/* For a text that the user has now asked for. */
bool lifts_forget(const JournalFolder *folder, const char *path, const char *text, GError **error);
bool lifts_include(const JournalFolder *folder, const char *path, const char *text);
/* Adds the absolute paths of their files, each once. */
void lifts_add_paths(const JournalFolder *folder, GPtrArray *paths);
