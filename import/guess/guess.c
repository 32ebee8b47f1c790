#include "import/guess/guess.h"

#include "base/file.h"
#include "base/folder_text.h"
#include "import/described/data_tree.h"
#include "import/described/scan_cpp.h"
#include "import/guess/data_places.h"
#include "import/guess/line_shapes.h"
#include "import/guess/source_places.h"

static bool has_ending(const char *path, const char *endings)
{
    g_autofree char *regex = g_strdup_printf("\\.(?:%s)$", endings);
    return g_regex_match_simple(regex, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static ListGuess *refuse(const char *path, const char *why, GError **error)
{
    fail_at(error, path, 0, "found no list of tests: %s; `man unskip.yaml` tells how to describe one", why);
    return NULL;
}

static ListGuess *guess_folder(const char *path, GError **error)
{
    g_autoptr(GArray) members = folder_members_read(path, error);
    if (!members)
        return NULL;
    StringTraits traits = {0};
    for (guint i = 0; i < members->len; i++) {
        const FolderMember *member = folder_member_at(members, i);
        if (member->kind != MEMBER_FILE || *member->name == '.')
            continue;
        if (scan_is_for_cpp(member->name) || has_ending(member->name, "py|txt|json|ya?ml|xml|ll|mlir"))
            return refuse(path, "the files of this folder are not named as tests are", error);
        string_traits_add(&traits, member->name);
    }
    if (!string_traits_mostly(&traits, TRAIT_NAME))
        return refuse(path, "this folder has no file for each test", error);
    ListGuess *guess = list_guess_new("folder");
    /* A folder such as test/failures may hold the tests themselves. */
    guess->is_farfetched =
        status_in_file_name(path) == STATUS_NONE || !string_traits_mostly(&traits, TRAIT_METHOD);
    list_guess_add_expect(guess, path);
    list_guess_add_matching(guess, &traits);
    return guess;
}

static ListGuess *guess_source(const char *path, GError **error)
{
    g_auto(FoundPlaces) places = found_places_new();
    g_autofree char *text = file_read_source(path, error);
    if (!text)
        return NULL;
    bool is_read = scan_is_for_cpp(path) ? source_places_of_cpp(path, text, &places, error)
                                         : source_places_of_python(path, text, &places, error);
    if (!is_read)
        return NULL;
    ListGuess *guess = found_places_describe(&places, path, "strings", "within");
    return guess ? guess : refuse(path, "no variable or call is given names", error);
}

static ListGuess *guess_data(const char *path, GError **error)
{
    g_auto(FoundPlaces) places = found_places_new();
    g_autofree char *text = file_read_text(path, error);
    if (!text || !data_places_find(path, text, &places, error))
        return NULL;
    ListGuess *guess = found_places_describe(&places, path, "data", "items");
    return guess ? guess : refuse(path, "no list or mapping holds names", error);
}

static ListGuess *guess_text(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, error);
    if (!text)
        return NULL;
    ListGuess *guess = has_ending(path, "xml") ? NULL : line_shapes_guess(path, text);
    if (!guess)
        return refuse(path, "most lines do not start with a name", error);
    guess->is_farfetched = status_in_file_name(path) == STATUS_NONE;
    return guess;
}

ListGuess *guess_list(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return guess_folder(path, error);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse(path, "it is no regular file", error);
    if (scan_is_for_cpp(path) || has_ending(path, "py"))
        return guess_source(path, error);
    if (data_is_json(path) || has_ending(path, "ya?ml"))
        return guess_data(path, error);
    return guess_text(path, error);
}
