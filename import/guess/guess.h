/* Guesses the description of a list that has no known name. */
#pragma once

#include "base/error.h"
#include "import/guess/list_guess.h"

/* `path` is a file or a folder. Fails if nothing in it looks like a list. */
ListGuess *guess_list(const char *path, GError **error);
