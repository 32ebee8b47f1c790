#include "base/path_pattern.h"

#include <fnmatch.h>

bool path_pattern_is_any_depth(const char *part)
{
    return g_str_equal(part, "**");
}

char **path_pattern_split(const char *pattern)
{
    g_auto(GStrv) written = g_strsplit(pattern, "/", -1);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    bool follows_any_depth = false;
    for (char **part = written; *part; part++) {
        if (!**part || (follows_any_depth && path_pattern_is_any_depth(*part)))
            continue;
        g_strv_builder_add(parts, *part);
        follows_any_depth = path_pattern_is_any_depth(*part);
    }
    if (follows_any_depth)
        g_strv_builder_add(parts, "*");
    return g_strv_builder_end(parts);
}

bool path_pattern_has_stray_stars(const char *pattern)
{
    return g_regex_match_simple("[^/]\\*\\*|\\*\\*[^/]", pattern, G_REGEX_RAW, 0);
}

bool path_pattern_fits_name(const char *part, const char *name)
{
    g_autoptr(GString) escaped = g_string_new(part);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "[", "\\[", 0);
    g_string_replace(escaped, "?", "\\?", 0);
    return fnmatch(escaped->str, name, FNM_PERIOD) == 0;
}

static bool fits_names(char *const *parts, char *const *names)
{
    if (!*parts || !*names)
        return !*parts && !*names;
    if (!path_pattern_is_any_depth(*parts))
        return path_pattern_fits_name(*parts, *names) && fits_names(parts + 1, names + 1);
    if (fits_names(parts + 1, names))
        return true;
    return path_pattern_fits_name(*parts, *names) && fits_names(parts, names + 1);
}

bool path_pattern_fits(char *const *parts, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return fits_names(parts, names);
}

/* A broken link counts, so that it is reported. */
static bool is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
           !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void find_from(const char *path, char *const *parts, GPtrArray *paths);

static void find_in_folder(const char *folder, char *const *parts, GPtrArray *paths)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) {
        g_ptr_array_add(paths, g_strdup(folder));
        return;
    }
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (!path_pattern_fits_name(*parts, name))
            continue;
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        if (!path_pattern_is_any_depth(*parts))
            find_from(inner, parts + 1, paths);
        else if (!g_file_test(inner, G_FILE_TEST_IS_SYMLINK)) /* a link may lead in a circle */
            find_from(inner, parts, paths);
    }
}

static void find_from(const char *path, char *const *parts, GPtrArray *paths)
{
    if (!*parts) {
        if (is_file(path))
            g_ptr_array_add(paths, g_strdup(path));
    } else if (!strchr(*parts, '*')) {
        g_autofree char *inner = g_build_filename(path, *parts, NULL);
        find_from(inner, parts + 1, paths);
    } else if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (path_pattern_is_any_depth(*parts))
            find_from(path, parts + 1, paths);
        find_in_folder(path, parts, paths);
    }
}

void path_pattern_find(const char *pattern, GPtrArray *paths)
{
    g_auto(GStrv) parts = path_pattern_split(pattern);
    find_from(g_path_is_absolute(pattern) ? "/" : ".", parts, paths);
}
