#include "ops/starter/named_list.h"

#include "base/file.h"
#include "import/guess/guess.h"
#include "ops/starter/preset_check.h"
#include "registry/list_presets.h"

/* Absolute if it lies elsewhere. */
static char *path_from_root(const char *root, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    char *relative = path_under(root, absolute);
    return relative ? relative : g_steal_pointer(&absolute);
}

FoundList *named_list_describe(const char *root, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, "there is no file or folder '%s'", path);
        return NULL;
    }
    g_autofree char *relative = path_from_root(root, path);
    g_autoptr(FoundList) known = found_list_recognise(root, relative);
    if (known && (!list_preset_find(known->format) || preset_check(known, root, NULL)))
        return g_steal_pointer(&known);
    ListGuess *guess = guess_list(path, error);
    if (!guess)
        return NULL;
    g_autoptr(FoundList) guessed = found_list_of_guess(relative, guess);
    return found_list_read(guessed, root, error) ? g_steal_pointer(&guessed) : NULL;
}

static bool has_name_of_text_list(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_regex_match_simple("^.[^.]*$|\\.(txt|li?st|csv|skips?|xfails?)$", name, G_REGEX_RAW, 0);
}

FoundList *named_list_if_plain(const char *root, const char *path)
{
    /* Guessing would read all its files. */
    if (g_file_test(path, G_FILE_TEST_IS_DIR) && status_in_file_name(path) == STATUS_NONE)
        return NULL;
    g_autoptr(FoundList) list = named_list_describe(root, path, NULL);
    if (!has_name_of_text_list(path))
        return list && !(list->guess && list->guess->is_farfetched) ? g_steal_pointer(&list) : NULL;
    /* A plain line is lifted as a skip, whatever the name of its file says. */
    if (list && !g_str_equal(list->format, "lines"))
        return g_steal_pointer(&list);
    g_autofree char *relative = path_from_root(root, path);
    return found_list_new(relative, "lines");
}

bool named_list_is_source(const FoundList *list)
{
    return list_preset_is_based_on(list->format, "strings");
}
