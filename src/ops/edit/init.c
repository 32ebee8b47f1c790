#include "ops/edit/init.h"

#include "base/replace.h"
#include "ops/starter/named_list.h"

GPtrArray *init_describe_lists(const char *path, const char *const *lists, GError **error)
{
    g_autofree char *root = g_path_get_dirname(path);
    g_autoptr(GPtrArray) described = found_lists_new();
    for (; *lists; lists++) {
        FoundList *list = named_list_describe(root, *lists, error);
        if (!list)
            return NULL;
        g_ptr_array_add(described, list);
    }
    return g_steal_pointer(&described);
}

Starter *init_registry(const char *path, const char *const *lists, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, "%s: it exists already, and is left as it is", path);
        return NULL;
    }
    g_autoptr(GPtrArray) named_lists = init_describe_lists(path, lists, error);
    if (!named_lists)
        return NULL;
    g_autoptr(Starter) starter = starter_new(path, (StarterOptions){.named_lists = named_lists});
    if (!file_replace(path, starter->text, error))
        return NULL;
    return g_steal_pointer(&starter);
}
