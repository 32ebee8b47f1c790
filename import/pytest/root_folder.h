/* The folder from which pytest names a file's tests, and what its settings say. */
#pragma once

#include "base/sources.h"

typedef struct {
    char *path;     /* absolute */
    bool is_strict; /* an xfail that passes fails, unless the mark says otherwise */
} RootFolder;

typedef struct RootFinder RootFinder;

/* `fallback` is the root where no folder has settings. */
RootFinder *root_finder_new(Sources *sources, const char *fallback);
void root_finder_free(RootFinder *finder);
/* It is lent. `folder` is absolute. */
const RootFolder *root_finder_find(RootFinder *finder, const char *folder);
