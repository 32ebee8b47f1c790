#include "base/known_paths.h"

#include "base/digest.h"
#include "base/file.h"

#include <stdlib.h>
#include <sys/stat.h>

static GHashTable *real_paths;
static GHashTable *tidy_folders; /* both with their last slash, or empty */

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_plain_name(const char *name)
{
    return *name && !g_str_equal(name, ".") && !g_str_equal(name, "..");
}

static const char *ask_realpath(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_intern_string(real);
}

static const char *find_real_path(const char *path)
{
    const char *name = name_of(path);
    if (!is_plain_name(name))
        return ask_realpath(path);
    g_autofree char *folder = g_path_get_dirname(path);
    const char *real_folder = known_real_path(folder);
    struct stat status;
    if (!real_folder || lstat(path, &status) != 0)
        return NULL;
    if (S_ISLNK(status.st_mode))
        return ask_realpath(path);
    g_autofree char *real = g_strconcat(real_folder[1] ? real_folder : "", "/", name, NULL);
    return g_intern_string(real);
}

const char *known_real_path(const char *path)
{
    if (!real_paths)
        real_paths = g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, NULL);
    void *real = NULL;
    if (!g_hash_table_lookup_extended(real_paths, path, NULL, &real)) {
        real = (char *)find_real_path(path);
        g_hash_table_insert(real_paths, g_strdup(path), real);
    }
    return real;
}

char *known_tidy_path(const char *path)
{
    const char *name = name_of(path);
    if (!is_plain_name(name))
        return path_tidy(path);
    if (!tidy_folders)
        tidy_folders = g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, g_free);
    g_autofree char *folder = g_strndup(path, (size_t)(name - path));
    const char *tidy_folder = g_hash_table_lookup(tidy_folders, folder);
    if (tidy_folder)
        return g_strconcat(tidy_folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_path_is_absolute(path) && !known_real_path(parent))
        return g_strdup(path);
    char *tidy = path_tidy(path);
    g_hash_table_insert(tidy_folders, g_steal_pointer(&folder), g_strndup(tidy, strlen(tidy) - strlen(name)));
    return tidy;
}

void known_paths_forget(void)
{
    g_clear_pointer(&real_paths, g_hash_table_unref);
    g_clear_pointer(&tidy_folders, g_hash_table_unref);
}
