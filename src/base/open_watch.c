#include "base/open_watch.h"

#include <limits.h>
#include <sys/inotify.h>
#include <unistd.h>

struct OpenWatch {
    int fd;
    GHashTable *paths; /* by watch descriptor */
};

OpenWatch *open_watch_new(void)
{
    OpenWatch *watch = g_new(OpenWatch, 1);
    watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return watch;
}

void open_watch_add(OpenWatch *watch, const char *path)
{
    int descriptor = inotify_add_watch(watch->fd, path, IN_OPEN | IN_ONESHOT);
    if (descriptor >= 0)
        g_hash_table_insert(watch->paths, GINT_TO_POINTER(descriptor), g_strdup(path));
}

void open_watch_collect(OpenWatch *watch, GHashTable *paths)
{
    char bytes[sizeof(struct inotify_event) + NAME_MAX + 1];
    for (ssize_t count; (count = read(watch->fd, bytes, sizeof bytes)) > 0;) {
        struct inotify_event event;
        /* The event of a file in a watched folder has that file's name after it. */
        for (size_t at = 0; at < (size_t)count; at += sizeof event + event.len) {
            memcpy(&event, bytes + at, sizeof event);
            if (event.mask & IN_OPEN)
                g_hash_table_add(paths,
                                 g_strdup(g_hash_table_lookup(watch->paths, GINT_TO_POINTER(event.wd))));
        }
    }
}

void open_watch_free(OpenWatch *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
    g_hash_table_unref(watch->paths);
    g_free(watch);
}
