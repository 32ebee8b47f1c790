#include "base/discovery.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

static bool is_ceiling(const char *folder)
{
    const char *listed = g_getenv("GIT_CEILING_DIRECTORIES");
    g_auto(GStrv) ceilings = g_strsplit(listed ? listed : "", ":", -1);
    for (char **ceiling = ceilings; *ceiling; ceiling++) {
        g_autofree char *real = g_path_is_absolute(*ceiling) ? realpath(*ceiling, NULL) : NULL;
        if (g_strcmp0(real, folder) == 0)
            return true;
    }
    return false;
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* An empty .git is no repository, to git either. One that cannot be listed may well be one. */
static bool has_repository(const char *folder)
{
    if (!holds(folder, ".git"))
        return holds(folder, "HEAD") && holds(folder, "objects") && holds(folder, "refs");
    g_autofree char *path = g_build_filename(folder, ".git", NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    return !listing || g_dir_read_name(listing);
}

char *discover_checkout(const char *folder)
{
    g_autofree char *current = realpath(folder, NULL);
    while (current && !has_repository(current)) {
        g_autofree char *parent = g_path_get_dirname(current);
        if (g_str_equal(parent, current) || is_ceiling(parent))
            return NULL;
        g_free(current);
        current = g_steal_pointer(&parent);
    }
    return g_steal_pointer(&current);
}
