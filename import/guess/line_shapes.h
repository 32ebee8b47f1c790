/* Guesses how the lines of a text file are written. */
#pragma once

#include "import/guess/list_guess.h"

/* NULL if most lines look like no test. */
ListGuess *line_shapes_guess(const char *path, const char *text);
