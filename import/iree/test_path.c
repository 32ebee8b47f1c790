#include "import/iree/test_path.h"

/* `dotted` is a test's folder with dots, from any root. */
static char *path_beside_listed(const char *dotted, const GPtrArray *folders)
{
    const char *name = strrchr(dotted, '.');
    g_autofree char *parent = g_strndup(dotted, (size_t)(name - dotted));
    const char *longest = NULL;
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autofree char *ending = g_strdelimit(g_strconcat(".", folder, NULL), "/", '.');
        if (!g_str_has_suffix(parent, ending) || (longest && strlen(longest) >= strlen(folder)))
            continue;
        longest = folder;
    }
    return longest ? g_strconcat(longest, "/", name + 1, NULL) : NULL;
}

static char *path_within_suite(const char *dotted)
{
    const char *suite = g_strrstr(dotted, ".onnx_ops.");
    if (suite)
        return g_strdelimit(g_strdup(suite + strlen(".onnx_ops.")), ".", '/');
    if (g_str_has_prefix(dotted, ".onnx."))
        return g_strdelimit(g_strdup(dotted + 1), ".", '/');
    return NULL;
}

char *iree_test_path(const Point *point, const GPtrArray *folders)
{
    const char *recorded = facets_get(point->facets, "relative_test_directory_name");
    if (recorded)
        return g_strdup(recorded);
    const char *id = point->test->id;
    g_autofree char *dotted = g_strdelimit(g_strconcat(".", id, NULL), "/", '.');
    char *flag_file = strstr(dotted + 1, ".run_module_io_flags");
    if (!flag_file)
        return strchr(point->test->name, '/') ? g_strdup(point->test->name) : NULL;
    *flag_file = '\0';
    char *path = path_within_suite(dotted);
    return path ? path : path_beside_listed(dotted, folders);
}
