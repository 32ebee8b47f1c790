#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <unistd.h>

void platform_start(const char *program_name G_GNUC_UNUSED)
{
}

const char *platform_program_file(void)
{
    return "/proc/self/exe";
}

void platform_name_process(const char *name)
{
    prctl(PR_SET_NAME, name);
}

void platform_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool platform_kill_children(void)
{
    g_autofree char *numbers = NULL;
    if (!g_file_get_contents("/proc/thread-self/children", &numbers, NULL, NULL))
        return false;
    g_auto(GStrv) words = g_strsplit(numbers, " ", -1);
    bool has_killed = false;
    for (char **word = words; *word; word++) {
        pid_t pid = (pid_t)g_ascii_strtoll(*word, NULL, 10);
        if (pid > 0 && kill(pid, SIGKILL) == 0)
            has_killed = true;
    }
    return has_killed;
}

void platform_signal_at_parents_death(int number)
{
    prctl(PR_SET_PDEATHSIG, number);
}

int platform_await_signal(const sigset_t *signals, siginfo_t *received)
{
    return sigwaitinfo(signals, received);
}

void platform_close_files_from(int first)
{
    closefrom(first);
}

/* NULL if it cannot be read, as when a process has ended. */
static char *read_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* In bytes; 0 if `text` is NULL or lacks it. */
static guint64 field_of(const char *text, const char *name)
{
    const char *field = text ? strstr(text, name) : NULL;
    return field ? g_ascii_strtoull(field + strlen(name), NULL, 10) * 1024 : 0;
}

static void add_children(const char *process, GPtrArray *processes)
{
    g_autofree char *tasks = g_build_filename(process, "task", NULL);
    g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *name = g_build_filename(thread, "children", NULL);
        g_autofree char *numbers = read_file(tasks, name);
        g_auto(GStrv) children = g_strsplit(numbers ? numbers : "", " ", -1);
        for (char **child = children; *child && **child; child++)
            g_ptr_array_add(processes, g_strconcat("/proc/", *child, NULL));
    }
}

static guint64 resident_memory(const char *process)
{
    g_autofree char *status = read_file(process, "status");
    return field_of(status, "\nRssAnon:") + field_of(status, "\nRssShmem:") + field_of(status, "\nVmSwap:");
}

/* A page that forked processes share counts once among them. */
static guint64 own_share_of_memory(const char *process)
{
    g_autofree char *maps = read_file(process, "smaps_rollup");
    if (!maps || !strstr(maps, "\nPss_Anon:"))
        return resident_memory(process);
    return field_of(maps, "\nPss_Anon:") + field_of(maps, "\nPss_Shmem:") + field_of(maps, "\nSwapPss:");
}

static guint64 sum(const GPtrArray *processes, guint64 (*measure)(const char *process))
{
    guint64 total = 0;
    for (guint i = 0; i < processes->len; i++)
        total += measure(processes->pdata[i]);
    return total;
}

bool platform_tree_exceeds_memory(pid_t root, guint64 cap)
{
    g_autoptr(GPtrArray) processes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *top = g_strdup_printf("/proc/%d", root);
    add_children(top, processes);
    for (guint i = 0; i < processes->len; i++)
        add_children(processes->pdata[i], processes);
    /* The second measure is exact, but walks every page. */
    return sum(processes, resident_memory) > cap && sum(processes, own_share_of_memory) > cap;
}

/* The lowest limit of a control group and those above it. */
static guint64 group_limit(const char *mount, const char *group, const char *name)
{
    guint64 lowest = G_MAXUINT64;
    g_autofree char *folder = g_strconcat(mount, group, NULL);
    while (strlen(folder) >= strlen(mount)) {
        g_autofree char *limit = read_file(folder, name);
        if (limit && g_ascii_isdigit(*limit))
            lowest = MIN(lowest, g_ascii_strtoull(limit, NULL, 10));
        *strrchr(folder, '/') = '\0';
    }
    return lowest;
}

guint64 platform_memory(void)
{
    guint64 bytes = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    g_autofree char *groups = read_file("/proc/self", "cgroup");
    g_auto(GStrv) lines = g_strsplit(groups ? groups : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *group = strchr(*line, '/');
        guint64 limit = G_MAXUINT64;
        if (group && g_str_has_prefix(*line, "0::"))
            limit = group_limit("/sys/fs/cgroup", group, "memory.max");
        else if (group && strstr(*line, ":memory:"))
            limit = group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
        bytes = MIN(bytes, limit);
    }
    return bytes;
}

int platform_open_nameless(const char *folder, mode_t mode)
{
    /* Without /proc it could never get a name. */
    if (!g_file_test("/proc/self/fd", G_FILE_TEST_IS_DIR))
        return -1;
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
}

bool platform_link_nameless(int fd, const char *path)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

struct ReadWatch {
    int fd;
    int fault;         /* why there is no `fd` */
    GHashTable *paths; /* by watch descriptor */
};

ReadWatch *read_watch_new(void)
{
    ReadWatch *watch = g_new(ReadWatch, 1);
    watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch->fault = errno;
    watch->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return watch;
}

bool read_watch_add(ReadWatch *watch, const char *path)
{
    if (watch->fd < 0) {
        errno = watch->fault;
        return false;
    }
    int descriptor = inotify_add_watch(watch->fd, path, IN_OPEN | IN_ONESHOT);
    if (descriptor < 0)
        return false;
    g_hash_table_insert(watch->paths, GINT_TO_POINTER(descriptor), g_strdup(path));
    return true;
}

void read_watch_collect(ReadWatch *watch, GHashTable *paths)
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

void read_watch_free(ReadWatch *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
    g_hash_table_unref(watch->paths);
    g_free(watch);
}
