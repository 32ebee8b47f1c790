/* Finds the Python tests that have marks in them. */
#pragma once

#include <stdbool.h>

/* `path` is a file of pytest's, from the root. A list that has a format of its own is not counted. */
bool marked_python_has_mark(const char *root, const char *path);
/* A pattern for the suite that the file is part of. */
char *marked_python_pattern_of(const char *path);
