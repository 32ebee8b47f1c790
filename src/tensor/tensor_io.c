#include "tensor/tensor_io.h"

#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

static bool check_file(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_at(error, path, 0, "cannot open it: %s", g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail_at(error, path, 0, "it is not a regular file");
    if (status.st_size > G_MAXINT32)
        return fail_at(error, path, 0, "the file is too large: the limit is 2 GiB");
    if (!status.st_size)
        return fail_at(error, path, 0, "the file is empty");
    return true;
}

GBytes *tensor_io_read(const char *path, GError **error)
{
    char *bytes;
    size_t size;
    if (!check_file(path, error) || !g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    return g_bytes_new_take(bytes, size);
}

GPtrArray *tensor_io_list(const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, text_compare_indirect);
    return names;
}
