#include "ops/edit/init.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/json.h"
#include "base/replace.h"
#include "base/text.h"
#include "import/import.h"

enum { MOST_DEPTH = 12 };

/* Lists in dependencies, submodules and build trees are not this project's to judge. */
static bool is_own_folder(const char *path, const char *name)
{
    static const char *const markers[] = {".git", "CMakeCache.txt", "pyvenv.cfg", "conda-meta"};
    if (*name == '.' || g_str_equal(name, "node_modules") || g_str_equal(name, "build") ||
        g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        g_autofree char *marker = g_build_filename(path, markers[i], NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return false;
    }
    return true;
}

static void find_lists(const char *root, const char *relative, int depth, GPtrArray *found)
{
    g_autofree char *path = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) folder = depth < MOST_DEPTH ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(relative, name, NULL);
        g_autofree char *child_path = g_build_filename(root, child, NULL);
        if (!g_file_test(child_path, G_FILE_TEST_IS_DIR)) {
            if (import_recognise(child).format)
                g_ptr_array_add(found, g_steal_pointer(&child));
        } else if (is_own_folder(child_path, name)) {
            find_lists(root, child, depth + 1, found);
        }
    }
}

static void fill_template(GString *text, const GPtrArray *found)
{
    g_autoptr(GString) includes = g_string_new("\ninclude:\n");
    g_autoptr(GString) presets = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++) {
        KnownList list = import_recognise(found->pdata[i]);
        g_autoptr(Json) path = json_from_text(found->pdata[i]);
        g_autofree char *quoted = json_printable_line(path);
        g_string_append_printf(includes, "  - {path: %s, format: %s}\n", quoted, list.format);
        if (list.preset && !strstr(presets->str, list.preset))
            g_string_append_printf(presets, "%s%s", presets->len ? ", " : "", list.preset);
    }
    g_autofree char *preset_line = g_strdup_printf("presets: [%s]", presets->str);
    g_string_replace(text, "presets: []", preset_line, 1);
    g_string_replace(text, "\ninclude:\n", includes->str, 1);
}

static bool uses_pytest(const char *root)
{
    static const char *const folders[] = {".", "tests", "test"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(root, folders[i], NULL);
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));)
            if (g_str_equal(name, "pytest.ini") || g_str_equal(name, "conftest.py") ||
                g_pattern_match_simple("test_*.py", name))
                return true;
    }
    return false;
}

bool init_registry(const char *path, GPtrArray *found, bool *has_runner, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_at(error, path, 0, "it exists already, and is left as it is");
    g_autofree char *root = g_path_get_dirname(path);
    find_lists(root, "", 0, found);
    g_ptr_array_sort(found, text_compare_indirect);
    g_autoptr(GString) text = g_string_new(embedded_text("registry/starter.yaml"));
    fill_template(text, found);
    *has_runner = uses_pytest(root);
    if (*has_runner)
        g_string_replace(text, "\n# verify:", "\nverify:", 1);
    return file_replace(path, text->str, error);
}
