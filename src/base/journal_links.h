/* A patch replaces a file, which parts it from its other hard links. So the journal keeps one more link to
 * such a file, and puts that very file back. Where it cannot, as on another file system, the text alone
 * returns. A file that a patch deletes is kept in the same way, which saves its mode, and writing it again.
 */
#pragma once

#include "base/journal_record.h"

void links_keep(const JournalFolder *folder, const RecordedFile *file);
/* Returns whether the file is back. The caller syncs its folder. */
bool links_put_back(const JournalFolder *folder, const RecordedFile *file);
void links_forget(const JournalFolder *folder, const RecordedFile *file);
