/* The Makefile compiles this file with nothing declared but POSIX. */
#include "base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PARENT_CHECK_NS = 50 * 1000 * 1000 };
/* The system's limit may be a billion, and each costs a call. */
enum { MOST_FILES_CLOSED = 8192 };

static char *program_file;

void platform_start(const char *program_name)
{
    g_autofree char *found = g_find_program_in_path(program_name);
    if (found)
        program_file = realpath(found, NULL);
}

const char *platform_program_file(void)
{
    return program_file ? program_file : "";
}

/* POSIX cannot name a process, list its children or follow its orphans. A keeper still ends its child's
 * process group. */

void platform_name_process(const char *name G_GNUC_UNUSED)
{
}

void platform_adopt_orphans(void)
{
}

bool platform_kill_children(void)
{
    return false;
}

void platform_signal_at_parents_death(int number G_GNUC_UNUSED)
{
}

int platform_await_signal(const sigset_t *signals, siginfo_t *received)
{
    return sigtimedwait(signals, received, &(struct timespec){.tv_nsec = PARENT_CHECK_NS});
}

void platform_close_files_from(int first)
{
    for (int fd = first; fd < MOST_FILES_CLOSED; fd++)
        close(fd);
}

guint64 platform_memory(void)
{
    return 0;
}

bool platform_tree_exceeds_memory(pid_t root G_GNUC_UNUSED, guint64 cap G_GNUC_UNUSED)
{
    return false;
}

int platform_open_nameless(const char *folder G_GNUC_UNUSED, mode_t mode G_GNUC_UNUSED)
{
    errno = ENOTSUP;
    return -1;
}

bool platform_link_nameless(int fd G_GNUC_UNUSED, const char *path G_GNUC_UNUSED)
{
    errno = ENOTSUP;
    return false;
}

/* It sets each file's time of access back, and looks whether that has moved. */
struct ReadWatch {
    GArray *files; /* of WatchedFile */
};

typedef struct {
    char *path;
    time_t accessed;
} WatchedFile;

/* Many systems note a read only if the last one is older than the last write. */
static bool set_access_back(WatchedFile *file)
{
    struct stat status;
    if (stat(file->path, &status) != 0)
        return false;
    time_t before = MIN(status.st_mtime, time(NULL)) - 2;
    const struct timespec times[] = {{.tv_sec = before}, {.tv_nsec = UTIME_OMIT}};
    if (utimensat(AT_FDCWD, file->path, times, 0) != 0 || stat(file->path, &status) != 0)
        return false;
    file->accessed = status.st_atime;
    return true;
}

static bool was_read(const WatchedFile *file)
{
    struct stat status;
    return stat(file->path, &status) == 0 && status.st_atime != file->accessed;
}

static void read_a_little(const char *path)
{
    DIR *folder = opendir(path);
    if (folder) {
        G_GNUC_UNUSED const struct dirent *first = readdir(folder);
        closedir(folder);
        return;
    }
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    char byte;
    G_GNUC_UNUSED ssize_t count = read(fd, &byte, 1);
    close(fd);
}

ReadWatch *read_watch_new(void)
{
    ReadWatch *watch = g_new(ReadWatch, 1);
    watch->files = g_array_new(FALSE, FALSE, sizeof(WatchedFile));
    return watch;
}

bool read_watch_add(ReadWatch *watch, const char *path)
{
    g_autofree char *copy = g_strdup(path);
    WatchedFile file = {.path = copy};
    if (!set_access_back(&file))
        return false;
    /* A file system may be mounted to note no reads at all. */
    read_a_little(path);
    if (!was_read(&file)) {
        errno = ENOTSUP;
        return false;
    }
    if (!set_access_back(&file))
        return false;
    file.path = g_steal_pointer(&copy);
    g_array_append_val(watch->files, file);
    return true;
}

void read_watch_collect(ReadWatch *watch, GHashTable *paths)
{
    for (guint i = 0; i < watch->files->len; i++) {
        const WatchedFile *file = &g_array_index(watch->files, WatchedFile, i);
        if (was_read(file))
            g_hash_table_add(paths, g_strdup(file->path));
    }
}

void read_watch_free(ReadWatch *watch)
{
    for (guint i = 0; i < watch->files->len; i++)
        g_free(g_array_index(watch->files, WatchedFile, i).path);
    g_array_unref(watch->files);
    g_free(watch);
}
