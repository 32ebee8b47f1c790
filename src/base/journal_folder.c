#include "base/journal_folder.h"

#include "base/discovery.h"
#include "base/file.h"
#include "base/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATE_NAME ".unskip"
#define STAND_IN_NAME ".unskip-local"
#define JOURNAL_NAME "journal"
#define LOCK_NAME "lock"

/* Each lock is one byte of the lock file. Past them, a process signs by locking the byte of its id. */
enum { FIRST_SIGNATURE = 16 };

/* A .unskip that is a symlink may be shared with other checkouts, or lead anywhere. */
char *state_folder_locate(const char *top)
{
    g_autofree char *usual = g_build_filename(top, STATE_NAME, NULL);
    if (g_file_test(usual, G_FILE_TEST_IS_SYMLINK))
        return g_build_filename(top, STAND_IN_NAME, NULL);
    return g_steal_pointer(&usual);
}

/* Anyone can put a journal into a folder such as /tmp. */
static bool has_own_journal(const char *top)
{
    g_autofree char *state = state_folder_locate(top);
    g_autofree char *lock = g_build_filename(state, JOURNAL_NAME, LOCK_NAME, NULL);
    struct stat status;
    if (lstat(lock, &status) != 0 || status.st_uid != geteuid())
        return false;
    return stat(top, &status) == 0 && !(status.st_mode & S_ISVTX);
}

/* Cuts an absolute path down to its parent. */
static bool climb(char *folder)
{
    if (!folder[1])
        return false;
    char *slash = strrchr(folder, '/');
    if (slash == folder)
        slash++;
    *slash = '\0';
    return true;
}

static char *real_folder(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    return g_canonicalize_filename(real ? real : folder, NULL);
}

char *journal_find_top(const char *folder)
{
    char *top = discover_checkout(folder);
    if (top)
        return top;
    top = real_folder(folder);
    g_autofree char *above = g_strdup(top);
    while (climb(above))
        if (has_own_journal(above))
            top[strlen(above)] = '\0';
    return top;
}

static gboolean has_top(const void *folder, const void *top)
{
    return g_str_equal(((const JournalFolder *)folder)->top, top);
}

void journal_folders_find(const char *folder, GPtrArray *journals)
{
    g_autofree char *top = journal_find_top(folder);
    g_autofree char *current = real_folder(folder);
    do {
        if (!g_str_equal(current, top) && !has_own_journal(current))
            continue;
        if (g_ptr_array_find_with_equal_func(journals, current, has_top, NULL))
            continue;
        JournalFolder *journal = journal_folder_open(current);
        if (journal)
            g_ptr_array_add(journals, journal);
    } while (climb(current));
}

static bool may_be_top(const char *folder)
{
    static const char *const signs[] = {STATE_NAME, ".git"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *path = g_strconcat(folder, "/", signs[i], NULL);
        struct stat status;
        if (lstat(path, &status) == 0)
            return true;
    }
    return false;
}

const char *journal_find_region(const char *folder, GHashTable *known)
{
    const char *region = g_hash_table_lookup(known, folder);
    if (region)
        return region;
    g_autofree char *above = g_strdup(folder);
    region =
        may_be_top(folder) || !climb(above) ? g_intern_string(folder) : journal_find_region(above, known);
    g_hash_table_insert(known, (char *)g_intern_string(folder), (char *)region);
    return region;
}

/* It is none if it is a symlink. If not, errno has the cause. */
static bool is_plain_folder(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    close(fd);
    return true;
}

static JournalFolder *open_with(const char *top, int flags)
{
    g_autofree char *state = state_folder_locate(top);
    g_autofree char *path = g_build_filename(state, JOURNAL_NAME, NULL);
    if (!is_plain_folder(state) || !is_plain_folder(path))
        return NULL;
    g_autofree char *lock = g_build_filename(path, LOCK_NAME, NULL);
    int fd = open(lock, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (fd < 0)
        return NULL;
    JournalFolder *folder = g_new(JournalFolder, 1);
    *folder = (JournalFolder){.top = g_strdup(top), .path = g_steal_pointer(&path), .fd = fd};
    return folder;
}

JournalFolder *journal_folder_open(const char *top)
{
    JournalFolder *folder = open_with(top, O_RDWR);
    if (!folder && errno != ENOENT)
        folder = open_with(top, O_RDONLY);
    return folder;
}

/* It is written in place, since a temporary file that a kill left would be in no record. */
static bool ignore_in_git(const char *state)
{
    static const char everything[] = "*\n";
    g_autofree char *path = g_build_filename(state, ".gitignore", NULL);
    struct stat status;
    if (lstat(path, &status) == 0 && status.st_size > 0)
        return true;
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    bool ok = write(fd, everything, strlen(everything)) > 0;
    close(fd);
    return ok;
}

static bool make_plain_folder(const char *path)
{
    return (mkdir(path, 0777) == 0 || errno == EEXIST) && is_plain_folder(path);
}

bool state_folder_make(const char *state)
{
    return make_plain_folder(state) && ignore_in_git(state);
}

JournalFolder *journal_folder_make(const char *top, GError **error)
{
    g_autofree char *state = state_folder_locate(top);
    g_autofree char *path = g_build_filename(state, JOURNAL_NAME, NULL);
    JournalFolder *folder = NULL;
    if (state_folder_make(state) && make_plain_folder(path))
        folder = open_with(top, O_RDWR | O_CREAT);
    if (folder)
        return folder;
    int cause = errno;
    g_autofree char *shown = path_tidy(path);
    fail_at(error, shown, 0, "cannot keep a journal there: %s", g_strerror(cause));
    errno = cause;
    return NULL;
}

static bool set_lock(const JournalFolder *folder, int command, int type, off_t start, off_t length)
{
    struct flock range = {.l_type = (short)type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    return TEMP_FAILURE_RETRY(fcntl(folder->fd, command, &range)) == 0;
}

void journal_folder_free(JournalFolder *folder)
{
    /* Closing is not enough while a forked process has the descriptor too. */
    set_lock(folder, F_OFD_SETLK, F_UNLCK, 0, 0);
    close(folder->fd);
    g_free(folder->top);
    g_free(folder->path);
    g_free(folder);
}

char *journal_folder_file(const JournalFolder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return path_tidy(path);
}

bool journal_folder_write(const JournalFolder *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = journal_folder_file(folder, name);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !journal_folder_remove(folder, name, error))
        return false;
    return file_replace(path, text, error);
}

bool journal_folder_has(const JournalFolder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode);
}

char *journal_folder_read(const JournalFolder *folder, const char *name, GError **error)
{
    g_autofree char *path = journal_folder_file(folder, name);
    if (journal_folder_has(folder, name))
        return file_read_text(path, error);
    fail_at(error, path, 0, "there is no such file");
    return NULL;
}

bool journal_folder_remove(const JournalFolder *folder, const char *name, GError **error)
{
    g_autofree char *path = journal_folder_file(folder, name);
    if (unlink(path) != 0 && errno != ENOENT)
        return fail_at(error, path, 0, "cannot remove it: %s", g_strerror(errno));
    folder_sync(folder->path);
    return true;
}

char *journal_escape_path(const JournalFolder *folder, const char *path)
{
    g_autofree char *inside = path_under(folder->top, path);
    return g_uri_escape_string(inside ? inside : path, "/", FALSE);
}

char *journal_unescape_path(const JournalFolder *folder, const char *escaped)
{
    g_autofree char *path = g_uri_unescape_string(escaped, NULL);
    return path ? g_canonicalize_filename(path, folder->top) : NULL;
}

/* The lock file is never written, so it keeps the time at which this machine made it. */
char *journal_folder_seal(const JournalFolder *folder)
{
    struct stat lock = {0};
    fstat(folder->fd, &lock);
    return g_strdup_printf("%ju:%ju:%jd.%09ld", (uintmax_t)geteuid(), (uintmax_t)lock.st_ino,
                           (intmax_t)lock.st_ctim.tv_sec, lock.st_ctim.tv_nsec);
}

static int type_of(LockMode mode)
{
    return mode == LOCK_ALONE ? F_WRLCK : F_RDLCK;
}

bool journal_lock_try(const JournalFolder *folder, JournalLock lock, LockMode mode)
{
    return set_lock(folder, F_OFD_SETLK, type_of(mode), lock, 1);
}

bool journal_lock_wait(const JournalFolder *folder, JournalLock lock, LockMode mode)
{
    return set_lock(folder, F_OFD_SETLKW, type_of(mode), lock, 1);
}

void journal_lock_release(const JournalFolder *folder, JournalLock lock)
{
    set_lock(folder, F_OFD_SETLK, F_UNLCK, lock, 1);
}

/* The first byte of a lock that another holds in the range, or -1. A length of 0 has no end. */
static off_t find_lock(const JournalFolder *folder, off_t start, off_t length)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    if (fcntl(folder->fd, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK)
        return -1;
    return range.l_start;
}

bool journal_lock_is_taken(const JournalFolder *folder, JournalLock lock)
{
    return find_lock(folder, lock, 1) >= 0;
}

void journal_sign(const JournalFolder *folder)
{
    set_lock(folder, F_OFD_SETLK, F_RDLCK, FIRST_SIGNATURE + getpid(), 1);
}

bool journal_is_signed(const JournalFolder *folder)
{
    return find_lock(folder, FIRST_SIGNATURE, 0) >= 0;
}

bool journal_is_signed_by_self(const JournalFolder *folder)
{
    return find_lock(folder, FIRST_SIGNATURE + getpid(), 1) >= 0;
}

char *journal_name_holder(const JournalFolder *folder)
{
    off_t signature = find_lock(folder, FIRST_SIGNATURE, 0);
    if (signature < 0)
        return g_strdup("another unskip");
    return g_strdup_printf("another unskip (process %jd)", (intmax_t)(signature - FIRST_SIGNATURE));
}
