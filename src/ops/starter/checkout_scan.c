#include "ops/starter/checkout_scan.h"

#include "base/text.h"
#include "ops/starter/marked_folders.h"
#include "ops/starter/marked_python.h"
#include "ops/starter/preset_check.h"
#include "registry/list_presets.h"

enum { MOST_DEPTH = 12, MOST_BUILD_DEPTH = 2 };

static const char *const ci_folders[] = {".gitlab-ci", ".ci", NULL};

typedef struct {
    const char *root;
    const char *path; /* from the root */
    int depth;
    bool is_hidden;    /* runners do not look for tests in it */
    bool is_lit_suite; /* lit's tests may be named like pytest's */
} Folder;

static bool folder_has(const Folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->root, folder->path, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool folder_has_any(const Folder *folder, const char *const *names)
{
    for (; *names; names++)
        if (folder_has(folder, *names))
            return true;
    return false;
}

/* Gives the paths from the root. Links to folders are left out, and so are hidden folders but those of CI. */
static void folder_list(const Folder *folder, GPtrArray *files, GPtrArray *folders)
{
    g_autofree char *path = g_build_filename(folder->root, folder->path, NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!g_file_test(child, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_build_filename(folder->path, name, NULL));
        else if ((*name != '.' || g_strv_contains(ci_folders, name)) &&
                 !g_file_test(child, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(folders, g_build_filename(folder->path, name, NULL));
    }
}

static bool has_ctest_tests(const Folder *folder)
{
    return folder_has(folder, "CMakeCache.txt") && folder_has(folder, "CTestTestfile.cmake");
}

/* Presets often build in build/NAME. */
static void scan_build_folder(const Folder *folder, CheckoutScan *scan)
{
    if (has_ctest_tests(folder))
        g_ptr_array_add(scan->ctest_folders, g_strdup(folder->path));
    if (folder->depth == MOST_BUILD_DEPTH || folder_has(folder, "CMakeCache.txt"))
        return;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    folder_list(folder, files, folders);
    for (guint i = 0; i < folders->len; i++) {
        Folder child = {.root = folder->root, .path = folders->pdata[i], .depth = folder->depth + 1};
        scan_build_folder(&child, scan);
    }
}

bool checkout_is_pytest_file(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(name, "conftest.py") || g_str_equal(name, "pytest.ini"))
        return true;
    return g_pattern_match_simple("test_*.py", name) || g_str_has_suffix(name, "_test.py");
}

static bool has_pattern(const CheckoutScan *scan, const char *pattern)
{
    for (guint i = 0; i < scan->marked_files->len; i++)
        if (g_str_equal(g_array_index(scan->marked_files, MarkedFiles, i).pattern, pattern))
            return true;
    return false;
}

static void add_pattern(CheckoutScan *scan, const char *pattern, const char *format)
{
    MarkedFiles files = {.pattern = g_strdup(pattern), .format = format};
    g_array_append_val(scan->marked_files, files);
}

static void note_marked_python(const Folder *folder, const char *path, CheckoutScan *scan)
{
    g_autofree char *pattern = marked_python_pattern_of(path);
    if (!has_pattern(scan, pattern) && marked_python_has_mark(folder->root, path))
        add_pattern(scan, pattern, "pytest");
}

static void note_marked_folder(const Folder *folder, const char *path, CheckoutScan *scan)
{
    const char *format = marked_folders_format_of(folder->root, path, folder->is_lit_suite);
    if (!format)
        return;
    g_autofree char *pattern = marked_folders_pattern_of(path);
    if (!has_pattern(scan, pattern))
        add_pattern(scan, pattern, format);
}

static bool check_is_own(const FoundList *list, GError **error)
{
    return !path_is_vendored(list->path) || fail(error, "it seems to be part of another project");
}

/* A preset's names are common ones, so the file must also read as that list does. */
static void note_list(const Folder *folder, const char *path, CheckoutScan *scan)
{
    g_autoptr(FoundList) list = found_list_recognise(folder->root, path);
    if (!list || found_lists_find(scan->lists, list->path) || found_lists_find(scan->left_out, list->path))
        return;
    g_autoptr(GError) fault = NULL;
    if (list_preset_find(list->format) &&
        !(check_is_own(list, &fault) && preset_check(list, folder->root, &fault))) {
        list->why_left_out = g_strdup(fault->message);
        g_ptr_array_add(scan->left_out, g_steal_pointer(&list));
        return;
    }
    g_ptr_array_add(scan->lists, g_steal_pointer(&list));
}

/* What is in dependencies, submodules and build trees is not this project's to judge. */
static void scan_own_folder(Folder folder, CheckoutScan *scan)
{
    static const char *const lit_markers[] = {"lit.cfg", "lit.cfg.py", "lit.cfg.in", "lit.cfg.py.in", NULL};
    static const char *const foreign_markers[] = {".git", "pyvenv.cfg", "conda-meta", NULL};
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    folder_list(&folder, files, folders);
    folder.is_lit_suite |= folder_has_any(&folder, lit_markers);
    for (guint i = 0; i < files->len; i++) {
        note_list(&folder, files->pdata[i], scan);
        if (folder.is_hidden)
            continue;
        note_marked_folder(&folder, files->pdata[i], scan);
        if (!folder.is_lit_suite && checkout_is_pytest_file(files->pdata[i])) {
            scan->has_pytest_files = true;
            note_marked_python(&folder, files->pdata[i], scan);
        }
    }
    for (guint i = 0; i < folders->len && folder.depth + 1 < MOST_DEPTH; i++) {
        Folder child = folder;
        child.path = folders->pdata[i];
        child.depth++;
        g_autofree char *name = g_path_get_basename(child.path);
        if (g_str_equal(name, "node_modules") || folder_has_any(&child, foreign_markers))
            continue;
        child.is_hidden |= *name == '.';
        note_list(&folder, child.path, scan);
        if (g_str_equal(name, "build") || folder_has(&child, "CMakeCache.txt"))
            scan_build_folder(&(Folder){.root = child.root, .path = child.path}, scan);
        else
            scan_own_folder(child, scan);
    }
}

static void marked_files_clear(void *files)
{
    g_free(((MarkedFiles *)files)->pattern);
}

static int compare_marked_files(const void *a, const void *b)
{
    return strcmp(((const MarkedFiles *)a)->pattern, ((const MarkedFiles *)b)->pattern);
}

static int compare_lists(const void *a, const void *b)
{
    return strcmp((*(FoundList *const *)a)->path, (*(FoundList *const *)b)->path);
}

CheckoutScan checkout_scan(const char *root)
{
    CheckoutScan scan = {
        .lists = found_lists_new(),
        .left_out = found_lists_new(),
        .ctest_folders = g_ptr_array_new_with_free_func(g_free),
        .marked_files = g_array_new(FALSE, FALSE, sizeof(MarkedFiles)),
    };
    g_array_set_clear_func(scan.marked_files, marked_files_clear);
    Folder top = {.root = root, .path = ""};
    if (has_ctest_tests(&top))
        g_ptr_array_add(scan.ctest_folders, g_strdup("."));
    scan_own_folder(top, &scan);
    g_ptr_array_sort(scan.lists, compare_lists);
    g_ptr_array_sort(scan.left_out, compare_lists);
    g_ptr_array_sort(scan.ctest_folders, text_compare_indirect);
    g_array_sort(scan.marked_files, compare_marked_files);
    return scan;
}

void checkout_scan_clear(CheckoutScan *scan)
{
    g_clear_pointer(&scan->lists, g_ptr_array_unref);
    g_clear_pointer(&scan->left_out, g_ptr_array_unref);
    g_clear_pointer(&scan->marked_files, g_array_unref);
    g_clear_pointer(&scan->ctest_folders, g_ptr_array_unref);
}
