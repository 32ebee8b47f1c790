#include "import/pytest/root_folder.h"

#include "base/file.h"

struct RootFinder {
    Sources *sources;
    GPtrArray *roots;      /* the first is the fallback */
    GHashTable *by_folder; /* lends them */
};

static void root_free(void *root)
{
    g_free(((RootFolder *)root)->path);
    g_free(root);
}

static RootFolder *add_root(const RootFinder *finder, const char *path, bool is_strict)
{
    RootFolder *root = g_new(RootFolder, 1);
    *root = (RootFolder){.path = g_strdup(path), .is_strict = is_strict};
    g_ptr_array_add(finder->roots, root);
    return root;
}

RootFinder *root_finder_new(Sources *sources, const char *fallback)
{
    RootFinder *finder = g_new(RootFinder, 1);
    finder->sources = sources;
    finder->roots = g_ptr_array_new_with_free_func(root_free);
    finder->by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_root(finder, fallback, false);
    return finder;
}

void root_finder_free(RootFinder *finder)
{
    g_hash_table_unref(finder->by_folder);
    g_ptr_array_unref(finder->roots);
    g_free(finder);
}

/* Lends the text of the folder's settings; NULL if it has none. */
static const char *read_settings(const RootFinder *finder, const char *folder)
{
    static const struct {
        const char *name, *heading;
    } files[] = {
        {"pytest.toml", ""},     {"pytest.ini", ""},
        {".pytest.ini", ""},     {"pyproject.toml", "[tool.pytest"},
        {"tox.ini", "[pytest]"}, {"setup.cfg", "[tool:pytest]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *joined = g_build_filename(folder, files[i].name, NULL);
        if (!g_file_test(joined, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autofree char *path = path_tidy(joined);
        const char *text =
            sources_exists(finder->sources, path) ? sources_read(finder->sources, path, NULL) : NULL;
        if (text && strstr(text, files[i].heading))
            return text;
    }
    return NULL;
}

const RootFolder *root_finder_find(RootFinder *finder, const char *folder)
{
    const RootFolder *root = g_hash_table_lookup(finder->by_folder, folder);
    if (root)
        return root;
    const RootFolder *fallback = finder->roots->pdata[0];
    const char *settings = read_settings(finder, folder);
    g_autofree char *above = g_path_get_dirname(folder);
    if (settings)
        root = add_root(finder, folder,
                        g_regex_match_simple("^(xfail_strict|strict_xfail|strict) *= *\"?true", settings,
                                             G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0));
    else if (g_str_equal(folder, fallback->path) || g_str_equal(folder, above))
        root = fallback;
    else
        root = root_finder_find(finder, above);
    g_hash_table_insert(finder->by_folder, g_strdup(folder), (RootFolder *)root);
    return root;
}
