#include "import/guess/list_guess.h"

ListGuess *list_guess_new(const char *format)
{
    ListGuess *guess = g_new0(ListGuess, 1);
    guess->format = format;
    guess->lines = g_ptr_array_new_with_free_func(g_free);
    return guess;
}

void list_guess_free(ListGuess *guess)
{
    g_ptr_array_unref(guess->lines);
    g_free(guess);
}

void list_guess_add(ListGuess *guess, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(guess->lines, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

ListStatus status_in_file_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return status_in_name(name);
}

void list_guess_add_expect(ListGuess *guess, const char *path)
{
    ListStatus status = status_in_file_name(path);
    if (status == STATUS_NONE)
        list_guess_add(guess, "expect: skip  # or xfail, if these tests still run");
    else
        list_guess_add(guess, "expect: %s  # by its name; a skip does not run, and an xfail does",
                       list_status_names[status]);
}

static const char *why_matching(Matching matches)
{
    switch (matches) {
    case MATCHES_REGEX: return "some strings look like regexes; or regex-prefix, regex-whole";
    case MATCHES_GLOB: return "some strings have a star";
    case MATCHES_SUBSTRING: return "some strings are only a part of a test's name; or prefix, suffix";
    default: return "the strings look like whole names; or prefix, substring, glob, regex";
    }
}

void list_guess_add_matching(ListGuess *guess, const StringTraits *traits)
{
    Matching matches = string_traits_matching(traits);
    list_guess_add(guess, "matches: %s  # %s", matching_names[matches], why_matching(matches));
    list_guess_add(guess,
                   "against: %s  # what the harness compares a string with; `man unskip.yaml` has the others",
                   against_names[string_traits_against(traits)]);
    list_guess_add_caution(guess);
}

void list_guess_add_caution(ListGuess *guess)
{
    list_guess_add(
        guess, "guessed: true  # no entry is dead until you have checked these keys, and deleted this line");
}
