#include "base/replace.h"

#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* New text on its way to `target`. It has no name for as long as possible, as then a kill leaves nothing. */
typedef struct {
    char *target, *folder;
    char *name; /* NULL while it has none of its own */
    int fd;
    bool is_new;
    bool is_in_place; /* the target has the new text, or is deleted */
} Staged;

static void replacement_clear(void *data)
{
    Replacement *replacement = data;
    g_free((char *)replacement->path);
    g_free((char *)replacement->text);
    g_free((char *)replacement->old_text);
}

GArray *replacements_new(void)
{
    GArray *replacements = g_array_new(FALSE, FALSE, sizeof(Replacement));
    g_array_set_clear_func(replacements, replacement_clear);
    return replacements;
}

void replacements_add(GArray *replacements, const Replacement *replacement)
{
    Replacement copy = {.path = g_strdup(replacement->path),
                        .text = g_strdup(replacement->text),
                        .old_text = g_strdup(replacement->old_text)};
    g_array_append_val(replacements, copy);
}

static void staged_clear(void *data)
{
    Staged *staged = data;
    if (staged->name && !staged->is_in_place)
        unlink(staged->name);
    if (staged->fd >= 0)
        close(staged->fd);
    g_free(staged->target);
    g_free(staged->folder);
    g_free(staged->name);
}

/* The name starts with a dot, so that no wildcard include reads the file. */
static char *name_beside(const Staged *staged, const char *ending)
{
    g_autofree char *base = g_path_get_basename(staged->target);
    return g_strdup_printf("%s/.%.200s.unskip-%s", staged->folder, base, ending);
}

static bool open_staged(Staged *staged)
{
    staged->fd = platform_open_nameless(staged->folder, 0666);
    if (staged->fd >= 0)
        return true;
    g_autofree char *name = name_beside(staged, "XXXXXX");
    staged->fd = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);
    if (staged->fd < 0)
        return false;
    staged->name = g_steal_pointer(&name);
    return true;
}

static bool write_all(int fd, const char *text)
{
    bool is_empty = !*text;
    for (size_t left = strlen(text); left;) {
        ssize_t count = write(fd, text, left);
        if (count < 0)
            return false;
        text += count;
        left -= (size_t)count;
    }
    /* The kernel's own stamp is a tick behind, and could equal that of a build from the text before. */
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    futimens(fd, times);
    /* An empty file is on the disk once its folder is. */
    return is_empty || fsync(fd) == 0;
}

static bool stage(Staged *staged, const Replacement *replacement)
{
    g_autofree char *real = realpath(replacement->path, NULL);
    struct stat old;
    *staged = (Staged){.target = g_strdup(real ? real : replacement->path), .fd = -1};
    staged->folder = g_path_get_dirname(staged->target);
    staged->is_new = stat(staged->target, &old) != 0;
    if (!open_staged(staged))
        return false;
    /* Only root may give a file away, and some file systems have no modes; the text matters more. */
    if (!staged->is_new) {
        G_GNUC_UNUSED bool owned =
            fchown(staged->fd, old.st_uid, old.st_gid) == 0 || fchown(staged->fd, (uid_t)-1, old.st_gid) == 0;
        fchmod(staged->fd, old.st_mode & 07777);
    }
    return write_all(staged->fd, replacement->text);
}

/* A link cannot replace a file, so the new text first gets a temporary name and is then renamed. That name is
 * always the same, so the next edit clears away what a kill left there. */
static bool give_name(Staged *staged)
{
    if (staged->name)
        return true;
    if (staged->is_new && platform_link_nameless(staged->fd, staged->target)) {
        staged->is_in_place = true;
        return true;
    }
    g_autofree char *name = name_beside(staged, "new");
    bool is_linked = platform_link_nameless(staged->fd, name);
    if (!is_linked && errno == EEXIST && unlink(name) == 0)
        is_linked = platform_link_nameless(staged->fd, name);
    if (is_linked)
        staged->name = g_steal_pointer(&name);
    return is_linked;
}

void folder_sync(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

void folders_sync(GHashTable *folders)
{
    GHashTableIter all;
    g_hash_table_iter_init(&all, folders);
    for (void *folder; g_hash_table_iter_next(&all, &folder, NULL);)
        folder_sync(folder);
}

/* A new file is named and closed at once, as an edit may create thousands. */
static bool prepare(Staged *staged, const Replacement *replacement)
{
    if (!replacement->text) {
        *staged = (Staged){.target = g_strdup(replacement->path), .fd = -1};
        staged->folder = g_path_get_dirname(staged->target);
        return true;
    }
    if (!stage(staged, replacement))
        return false;
    if (!staged->is_new)
        return true;
    if (!give_name(staged))
        return false;
    close(staged->fd);
    staged->fd = -1;
    return true;
}

static bool put_in_place(Staged *staged, const Replacement *replacement)
{
    if (!staged->is_in_place && replacement->text)
        staged->is_in_place = rename(staged->name, staged->target) == 0;
    else if (!staged->is_in_place)
        staged->is_in_place = unlink(staged->target) == 0;
    return staged->is_in_place;
}

static bool fail_writing(const Replacement *replacement, GError **error)
{
    return fail_at(error, replacement->path, 0, "cannot %s it: %s", replacement->text ? "write" : "delete",
                   g_strerror(errno));
}

static GArray *staged_files_new(void)
{
    GArray *files = g_array_new(FALSE, TRUE, sizeof(Staged));
    g_array_set_clear_func(files, staged_clear);
    return files;
}

/* Adds a Staged to `files` for each replacement that it gets to. */
static bool replace_all(const Replacement *replacements, guint count, GArray *files, GError **error)
{
    for (guint i = 0; i < count; i++) {
        g_array_set_size(files, i + 1);
        if (!prepare(&g_array_index(files, Staged, i), &replacements[i]))
            return fail_writing(&replacements[i], error);
    }
    for (guint i = 0; i < count; i++) {
        Staged *staged = &g_array_index(files, Staged, i);
        if (staged->fd >= 0 && !give_name(staged))
            return fail_writing(&replacements[i], error);
    }
    for (guint i = 0; i < count; i++)
        if (!put_in_place(&g_array_index(files, Staged, i), &replacements[i]))
            return fail_writing(&replacements[i], error);
    return true;
}

static bool take_back(const Staged *staged, const Replacement *replacement)
{
    if (staged->is_new)
        return unlink(staged->target) == 0;
    g_autoptr(GArray) files = staged_files_new();
    Replacement undo = {.path = replacement->path, .text = replacement->old_text};
    return undo.text && replace_all(&undo, 1, files, NULL);
}

sigset_t signals_block_all(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

bool files_replace(const Replacement *replacements, guint count, GError **error)
{
    sigset_t before = signals_block_all();
    g_autoptr(GArray) files = staged_files_new();
    bool ok = replace_all(replacements, count, files, error);
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < MIN(files->len, count); i++) {
        const Staged *staged = &g_array_index(files, Staged, i);
        if (!staged->is_in_place)
            continue;
        if (!ok && !take_back(staged, &replacements[i]))
            g_prefix_error(error, "%s is already changed, but ", replacements[i].path);
        g_hash_table_add(folders, staged->folder);
    }
    folders_sync(folders);
    /* Temporary files go before a signal can end the process. */
    g_array_set_size(files, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool file_replace(const char *path, const char *text, GError **error)
{
    return files_replace(&(Replacement){.path = path, .text = text}, 1, error);
}

/* `base` is NULL for those of any file. */
static void clear_leftovers(const char *folder, const char *base)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autofree char *start = base ? g_strdup_printf(".%.200s.unskip-", base) : g_strdup(".");
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, start) ||
            !g_regex_match_simple("\\.unskip-(new|[[:alnum:]]{6})$", name, G_REGEX_RAW, 0))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        unlink(path);
    }
}

void file_clear_leftovers(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    clear_leftovers(folder, base);
}

void folder_clear_leftovers(const char *folder)
{
    clear_leftovers(folder, NULL);
}
