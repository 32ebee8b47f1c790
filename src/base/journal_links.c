#include "base/journal_links.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_other_links(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 1;
}

void links_keep(const JournalFolder *folder, const RecordedFile *file)
{
    links_forget(folder, file);
    g_autofree char *kept = record_locate_copy(folder, file, LINKED_COPY);
    if (!file->patched || has_other_links(file->path))
        linkat(AT_FDCWD, file->path, AT_FDCWD, kept, 0);
}

/* A build must take it for newer than what it made of the patched text. */
static bool stamp(const char *path)
{
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    return utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0;
}

bool links_put_back(const JournalFolder *folder, const RecordedFile *file)
{
    g_autofree char *kept = record_locate_copy(folder, file, LINKED_COPY);
    g_autofree char *name = record_name_copy(folder, file, LINKED_COPY);
    bool is_kept = file->patched ? has_other_links(kept) : journal_folder_has(folder, name);
    return is_kept && stamp(kept) && rename(kept, file->path) == 0;
}

void links_forget(const JournalFolder *folder, const RecordedFile *file)
{
    g_autofree char *name = record_name_copy(folder, file, LINKED_COPY);
    if (journal_folder_has(folder, name))
        journal_folder_remove(folder, name, NULL);
}
