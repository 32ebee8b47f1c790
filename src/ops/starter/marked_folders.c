#include "ops/starter/marked_folders.h"

#include "import/import.h"

#include <glib/gstdio.h>

enum { MOST_BYTES = 16 * 1024 * 1024 };

static bool is_under_any(const char *path, const char *const *folders)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *lower = g_ascii_strdown(folder, -1);
    g_auto(GStrv) names = g_strsplit(lower, "/", -1);
    for (char **name = names; *name; name++)
        if (g_strv_contains(folders, *name))
            return true;
    return false;
}

bool path_is_vendored(const char *path)
{
    static const char *const folders[] = {
        "third_party", "third-party", "thirdparty", "3rdparty",   "3rd_party",  "vendor",      "external",
        "extern",      "deps",        "_deps",      "googletest", "googlemock", "subprojects", NULL};
    return is_under_any(path, folders);
}

/* googletest's own tests, under whatever name its folder has. */
static bool is_googletests_own(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_regex_match_simple("^(gtest|gmock|googletest)[-_].*test_?\\.cc$", name, G_REGEX_RAW, 0);
}

static bool is_cpp(const char *path)
{
    static const char *const endings[] = {".cc", ".cpp", ".cxx", ".c++", ".cu", ".mm", ".h", ".hpp", NULL};
    const char *ending = strrchr(path, '.');
    return ending && g_strv_contains(endings, ending);
}

static bool may_be_lit_test(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return !g_str_has_prefix(name, "lit.") && !g_str_has_prefix(name, "README") && *name != '.' &&
           !is_under_any(path, (const char *const[]){"inputs", "output", NULL});
}

static char *read_small_file(const char *root, const char *path)
{
    g_autofree char *full_path = g_build_filename(root, path, NULL);
    GStatBuf status;
    char *text = NULL;
    if (g_stat(full_path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MOST_BYTES)
        g_file_get_contents(full_path, &text, NULL, NULL);
    return text;
}

const char *marked_folders_format_of(const char *root, const char *path, bool is_in_lit_suite)
{
    bool may_be_lit = is_in_lit_suite && may_be_lit_test(path);
    if ((!may_be_lit && !is_cpp(path)) || path_is_vendored(path))
        return NULL;
    g_autofree char *text = read_small_file(root, path);
    if (text && may_be_lit && import_has_marks("lit", text))
        return "lit";
    if (text && is_cpp(path) && import_has_marks("gtest", text) && !is_googletests_own(path))
        return "gtest";
    return NULL;
}

char *marked_folders_pattern_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *ending = strrchr(name, '.');
    return ending ? g_strdup_printf("%.*s*%s", (int)(name - path), path, ending) : g_strdup(path);
}
