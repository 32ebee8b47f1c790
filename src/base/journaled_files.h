/* Reading and writing the files that a journal may have patched, for any command. */
#pragma once

#include "base/journal_record.h"

/* Whether this process runs under one that has entries lifted. It then does nothing with any journal. */
bool journal_is_left_to_parent(void);

/* Puts back what dead processes left patched in the checkout of `folder`. From now on that journal answers
 * for files outside the checkout too. `notes` gets what the user must know, and may be NULL. */
void journaled_recover(const char *folder, GPtrArray *notes);
/* As file_read_source(), but a patched file gives its real text. One that was edited while it was patched is
 * an error. */
char *journaled_read_text(const char *path, GError **error);
/* The same for many files, and much faster. The text of one that fails is NULL. */
GPtrArray *journaled_read_texts(const GPtrArray *paths);
/* As the text of folder_text.h, with the files that a patch has deleted, and without those that it made. */
char *journaled_read_folder(const char *path, GError **error);
/* As files_replace(), and all or nothing even across a kill. Fails if a file is patched, or is not its
 * `old_text`. */
bool journaled_replace(const Replacement *files, guint count, GError **error);
/* Fails if this journal has one of the files patched, or half patched. */
bool journaled_check_free(const JournalFolder *folder, const Replacement *files, guint count, GError **error);

/* Of RecordedFile: those that have entries lifted at this moment. */
GPtrArray *journaled_now_lifted(void);
/* Whether another process has entries lifted in the checkout, or in the run that this one is a part of. */
bool journaled_is_lifted_by_other(void);
/* The absolute paths of the files and folders that have had entries lifted. */
GPtrArray *journaled_ever_lifted(void);
/* Fails if `staged`, which git is about to commit as that file, lacks entries only because they were lifted.
 */
bool journaled_check_staged(const char *path, const char *staged, GError **error);
