/* Files that someone edited while they were patched. They are left alone, and the journal keeps the real and
 * the patched text as files, for a three-way merge. */
#pragma once

#include "base/journal_record.h"

/* Keeps the two copies, unless the file has the real entries again. `is_kept` tells which. */
bool edited_keep(const JournalFolder *folder, const RecordedFile *file, bool *is_kept, GError **error);
/* The record of those that still need the merge. A file is done with once the merge would change nothing, or
 * its copies are deleted. */
GPtrArray *edited_load(const JournalFolder *folder, GError **error);
/* The same, and forgets the others. */
GPtrArray *edited_update(const JournalFolder *folder, GError **error);
/* What happened, and the command that mends it. */
char *edited_describe(const JournalFolder *folder, const RecordedFile *file);
