#include "rerun/memory_linux.h"

#include <unistd.h>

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

bool memory_tree_exceeds(GPid root, guint64 cap)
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

guint64 memory_of_machine(void)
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
