#include "base/file.h"

#include "base/ascii.h"
#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_TEXT_MIB = 256, MOST_CLIMBS = 4 };

char *path_tidy(const char *path)
{
    if (g_str_has_suffix(path, "/") && path[1]) {
        g_autofree char *bare = g_strndup(path, strlen(path) - 1);
        return path_tidy(bare);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *here = realpath(".", NULL);
    if (!real_folder || !here)
        return g_strdup(g_str_has_prefix(path, "./") ? path + 2 : path);
    g_autofree char *absolute = g_build_filename(real_folder, base, NULL);
    g_autoptr(GString) relative = g_string_new(NULL);
    for (int climbs = 0; climbs <= MOST_CLIMBS && strlen(here) > 1; climbs++) {
        size_t length = strlen(here);
        if (strncmp(absolute, here, length) == 0 && absolute[length] == '/')
            return g_strconcat(relative->str, absolute + length + 1, NULL);
        *strrchr(here, '/') = '\0';
        g_string_append(relative, "../");
    }
    return g_steal_pointer(&absolute);
}

char *path_resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    if (g_str_equal(folder, path))
        return g_canonicalize_filename(path, NULL);
    g_autofree char *real_folder = path_resolve(folder);
    return g_canonicalize_filename(base, real_folder);
}

char *path_from_folder(const char *folder, const char *path)
{
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

char *path_beside(const char *naming_file, const char *path)
{
    if (g_path_is_absolute(path))
        return path_tidy(path);
    g_autofree char *folder = g_path_get_dirname(naming_file);
    g_autofree char *joined = g_build_filename(folder, path, NULL);
    return path_tidy(joined);
}

char *path_under(const char *folder, const char *path)
{
    g_autofree char *real = realpath(folder, NULL);
    if (!real)
        return NULL;
    g_autofree char *prefix = g_build_filename(real, "/", NULL);
    if (!g_str_has_prefix(path, prefix))
        return NULL;
    return g_strdup(path + strlen(prefix));
}

static bool read_all(int fd, GString *text, GError **error)
{
    char block[64 * 1024];
    ssize_t count;
    while ((count = read(fd, block, sizeof block)) > 0) {
        g_string_append_len(text, block, count);
        if (text->len > (size_t)MOST_TEXT_MIB << 20)
            return fail(error, "the file is over the limit of %d MiB", MOST_TEXT_MIB);
    }
    if (count < 0)
        return fail(error, "cannot read it: %s", g_strerror(errno));
    return true;
}

bool file_check_text(const char *name, const char *text, size_t length, GError **error)
{
    size_t plain = memchr(text, '\0', length) ? 0 : ascii_length(text, length);
    const char *end;
    if (g_utf8_validate_len(text + plain, length - plain, &end))
        return true;
    return fail_at(error, name, text_line_at(text, (size_t)(end - text)),
                   "the text is not UTF-8 (it may be UTF-16 or a Windows code page); save it as UTF-8");
}

bool file_check_source(const char *name, const char *text, size_t length, GError **error)
{
    return !memchr(text, '\0', length) || file_check_text(name, text, length, error);
}

typedef bool (*TextCheck)(const char *name, const char *text, size_t length, GError **error);

static char *read_checked(const char *path, TextCheck check, GError **error)
{
    bool piped = g_str_equal(path, "-");
    const char *name = piped ? "standard input" : path;
    int fd = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        fail_at(error, name, 0, "cannot open it: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    bool ok = read_all(fd, text, error) || fail_in(error, name, 0);
    close(fd);
    if (!ok || !check(name, text->str, text->len, error))
        return NULL;
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *file_read_text(const char *path, GError **error)
{
    return read_checked(path, file_check_text, error);
}

char *file_read_source(const char *path, GError **error)
{
    return read_checked(path, file_check_source, error);
}

bool file_is_absent(const char *path)
{
    GStatBuf status;
    return g_lstat(path, &status) != 0 && errno == ENOENT;
}

bool file_has_text(const char *path, const char *text)
{
    if (!text)
        return file_is_absent(path);
    g_autofree char *now = file_read_source(path, NULL);
    return g_strcmp0(now, text) == 0;
}

bool file_fail_scratch(GError **error)
{
    return fail(error, "cannot use a temporary file in %s: %s", g_get_tmp_dir(), g_strerror(errno));
}

static int open_nameless(void)
{
    int fd = platform_open_nameless(g_get_tmp_dir(), 0600);
    if (fd >= 0)
        return fd;
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "unskip-XXXXXX", NULL);
    fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        g_unlink(path);
    return fd;
}

FILE *file_open_scratch(char buffer[SCRATCH_BUFFER_BYTES], GError **error)
{
    int fd = open_nameless();
    FILE *file = fd >= 0 ? fdopen(fd, "w+") : NULL;
    if (!file)
        file_fail_scratch(error);
    else if (buffer)
        setvbuf(file, buffer, _IOFBF, SCRATCH_BUFFER_BYTES);
    return file;
}

bool file_holds(const char *path, const char *text)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
    return bytes && memmem(bytes, g_mapped_file_get_length(file), text, strlen(text));
}
