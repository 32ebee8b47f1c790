/* A description that is guessed from a list, as the keys of an include, with comments for whoever checks it.
 */
#pragma once

#include "import/guess/string_traits.h"

typedef struct {
    const char *format;
    GPtrArray *lines;   /* of YAML: the keys besides `path` and `format`, without indent */
    bool is_farfetched; /* no name in the file says that its strings mask tests */
} ListGuess;

ListGuess *list_guess_new(const char *format);
void list_guess_free(ListGuess *guess);
void list_guess_add(ListGuess *guess, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds `expect`, going by the name of the file or folder. */
void list_guess_add_expect(ListGuess *guess, const char *path);
/* Adds `matches`, `against` and `guessed`. */
void list_guess_add_matching(ListGuess *guess, const StringTraits *traits);
/* Adds only `guessed`. */
void list_guess_add_caution(ListGuess *guess);
/* The same as status_in_name(), for the last part of the path. */
ListStatus status_in_file_name(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListGuess, list_guess_free)
