#include "ops/query/choice_paths.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    const History *history;
    GPtrArray *paths; /* real ones */
    /* Where the names of tests may start: the project's folder, and then every folder above the paths, as
     * pytest's root is the folder of its own settings. */
    GPtrArray *roots;
    GHashTable *answers; /* the file of an entry, or what a test's name says of its file -> whether it fits */
} PathSearch;

static bool add_path(PathSearch *search, const char *path, GError **error)
{
    char *real = realpath(path, NULL);
    if (!real)
        return fail_at(error, path, 0, "%s", g_strerror(errno));
    g_ptr_array_add(search->paths, real);
    char *root = g_strdup(real);
    g_ptr_array_add(search->roots, root);
    while (!g_str_equal(root, "/")) {
        root = g_path_get_dirname(root);
        g_ptr_array_add(search->roots, root);
    }
    return true;
}

static bool holds_file(const PathSearch *search, const char *file)
{
    g_autofree char *real = realpath(file, NULL);
    for (guint i = 0; real && i < search->paths->len; i++) {
        g_autofree char *rest = path_under(search->paths->pdata[i], real);
        if (rest || g_str_equal(real, search->paths->pdata[i]))
            return true;
    }
    return false;
}

/* The file as a pytest node id or a lit name gives it, or NULL. */
static char *file_in_address(const Test *test)
{
    const char *address = text_or(test->address, "");
    if (test_is_node_id(address))
        return g_strndup(address, (size_t)(strstr(address, "::") - address));
    const char *separator = strstr(address, " :: ");
    return separator ? g_strdup(separator + strlen(" :: ")) : NULL;
}

/* In JUnit, pytest gives only "folder.module.Class". */
static char *find_module(const char *root, const char *suite)
{
    g_autofree char *module = g_strdelimit(g_strdup(suite), ".", '/');
    for (char *end = module + strlen(module); end; end = strrchr(module, '/')) {
        *end = '\0';
        g_autofree char *file = g_strconcat(root, "/", module, ".py", NULL);
        if (g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&file);
    }
    return NULL;
}

static char *find_test_file(const PathSearch *search, const char *named_file, const char *suite)
{
    for (guint i = 0; i < search->roots->len; i++) {
        const char *root = search->roots->pdata[i];
        g_autofree char *file =
            named_file ? g_build_filename(root, named_file, NULL) : find_module(root, suite);
        if (file && g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&file);
    }
    return NULL;
}

static bool holds_test(const PathSearch *search, const Test *test)
{
    g_autofree char *named_file = file_in_address(test);
    g_autofree char *key = g_strconcat(text_or(named_file, test->suite), "::", NULL);
    void *answer;
    if (g_hash_table_lookup_extended(search->answers, key, NULL, &answer))
        return answer;
    g_autofree char *file = find_test_file(search, named_file, test->suite);
    bool holds = file && holds_file(search, file);
    g_hash_table_insert(search->answers, g_steal_pointer(&key), GINT_TO_POINTER(holds));
    return holds;
}

static bool holds_entry(const PathSearch *search, const Entry *entry)
{
    void *answer;
    if (g_hash_table_lookup_extended(search->answers, entry->source.file, NULL, &answer))
        return answer;
    bool holds = holds_file(search, entry->source.file);
    g_hash_table_insert(search->answers, g_strdup(entry->source.file), GINT_TO_POINTER(holds));
    return holds;
}

static bool holds_covered_test(const PathSearch *search, const Assessment *assessment)
{
    for (guint i = 0; i < assessment->cells->len; i++)
        if (holds_test(search, history_test(search->history, assessment_cell(assessment, i)->test)))
            return true;
    return false;
}

GPtrArray *choice_keep_under(const Project *project, const Judgement *judgement, const GPtrArray *entries,
                             const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) real_paths = g_ptr_array_new_with_free_func(free);
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PathSearch search = {
        .history = project->history, .paths = real_paths, .roots = roots, .answers = answers};
    g_ptr_array_add(roots, g_strdup(project->paths.folder));
    for (; *paths; paths++)
        if (!add_path(&search, *paths, error))
            return NULL;
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (holds_entry(&search, entry) || holds_covered_test(&search, judgement_at(judgement, entry->index)))
            g_ptr_array_add(kept, entry);
    }
    return kept;
}
