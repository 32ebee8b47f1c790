#include "ops/edit/init.h"

#include "base/replace.h"

Starter *init_registry(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, "%s: it exists already, and is left as it is", path);
        return NULL;
    }
    g_autofree char *root = g_path_get_dirname(path);
    g_autoptr(Starter) starter = starter_new(root, (StarterOptions){0});
    if (!file_replace(path, starter->text, error))
        return NULL;
    return g_steal_pointer(&starter);
}
