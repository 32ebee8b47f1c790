/* Takes a file or folder that the user has named as a list. */
#pragma once

#include "ops/starter/found_list.h"

/* `path` is as it was typed. A list without a known name gets a guess, which is known to load. */
FoundList *named_list_describe(const char *root, const char *path, GError **error);
/* The same for a path that may as well hold tests, as for `sweep`. NULL unless it is plainly a list. */
FoundList *named_list_if_plain(const char *root, const char *path);
/* Whether it is source code, which may have marks too. */
bool named_list_is_source(const FoundList *list);
