#include "base/path_pattern.h"

#include <dirent.h>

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
    if (*name == '.' && *part != '.')
        return false;
    /* After a mismatch, the last star takes one more byte. */
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*part == '*') {
            after_star = ++part;
            retry = name;
        } else if (*part == *name) {
            part++;
            name++;
        } else if (after_star) {
            part = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !part[strspn(part, "*")];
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

/* The listing mostly tells what a name is, which saves asking the kernel. */
static void find_at_name(const char *folder, const struct dirent *item, char *const *parts, GPtrArray *paths)
{
    bool is_any_depth = path_pattern_is_any_depth(*parts);
    bool is_last = !parts[1];
    if ((item->d_type == DT_REG && !is_last) || !path_pattern_fits_name(*parts, item->d_name))
        return;
    g_autofree char *inner = g_build_filename(folder, item->d_name, NULL);
    if (item->d_type == DT_REG)
        g_ptr_array_add(paths, g_steal_pointer(&inner));
    else if (!is_any_depth)
        find_from(inner, parts + 1, paths);
    else if (item->d_type == DT_DIR || !g_file_test(inner, G_FILE_TEST_IS_SYMLINK))
        find_from(inner, parts, paths); /* never through a link, which may lead in a circle */
}

static void find_in_folder(const char *folder, char *const *parts, GPtrArray *paths)
{
    bool is_any_depth = path_pattern_is_any_depth(*parts);
    if (is_any_depth && !strchr(parts[1], '*'))
        find_from(folder, parts + 1, paths);
    DIR *listing = opendir(folder);
    if (!listing) {
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_strdup(folder));
        return;
    }
    for (const struct dirent *item; (item = readdir(listing));) {
        if (g_str_equal(item->d_name, ".") || g_str_equal(item->d_name, ".."))
            continue;
        find_at_name(folder, item, parts, paths);
        if (is_any_depth && strchr(parts[1], '*'))
            find_at_name(folder, item, parts + 1, paths);
    }
    closedir(listing);
}

static void find_from(const char *path, char *const *parts, GPtrArray *paths)
{
    if (!*parts) {
        if (is_file(path))
            g_ptr_array_add(paths, g_strdup(path));
    } else if (!strchr(*parts, '*')) {
        g_autofree char *inner = g_build_filename(path, *parts, NULL);
        find_from(inner, parts + 1, paths);
    } else {
        find_in_folder(path, parts, paths);
    }
}

void path_pattern_find(const char *pattern, GPtrArray *paths)
{
    g_auto(GStrv) parts = path_pattern_split(pattern);
    find_from(g_path_is_absolute(pattern) ? "/" : ".", parts, paths);
}
