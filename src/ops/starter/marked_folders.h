/* Finds the folders whose files have googletest's or lit's marks. */
#pragma once

#include <stdbool.h>

/* `path` is from the root. Gives "gtest" or "lit", or NULL if the file has no mark of the project's own. */
const char *marked_folders_format_of(const char *root, const char *path, bool is_in_lit_suite);
/* A pattern for the file and its like in that folder, so that their later marks are read too. */
char *marked_folders_pattern_of(const char *path);
/* Whether it lies in a folder with a name such as third_party. */
bool path_is_vendored(const char *path);
