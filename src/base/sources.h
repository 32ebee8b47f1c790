/* The text files behind one load of a registry. Each is read once and kept, so that an edit works on the
 * bytes that were judged, and a proposed edit can be loaded before it is written. */
#pragma once

#include "base/error.h"

typedef struct Sources Sources;

/* Where the files come from, if not all from the disk. */
typedef struct {
    /* Whether it answers for this path. */
    bool (*governs)(void *data, const char *path);
    bool (*has)(void *data, const char *path);
    char *(*read)(void *data, const char *path, GError **error);
    /* Appends its paths that fit a pattern. */
    void (*find)(void *data, const char *pattern, GPtrArray *paths);
    void *data;
} Origin;

Sources *sources_new(void);
Sources *sources_new_from(Origin origin);
Sources *sources_copy(const Sources *sources);
/* Stands in for what the file holds. */
void sources_put(Sources *sources, const char *path, const char *text);
void sources_free(Sources *sources);

/* Lends the file's text. */
const char *sources_read(Sources *sources, const char *path, GError **error);
bool sources_exists(const Sources *sources, const char *path);
/* The files that fit a pattern of path_pattern.h, sorted and tidied. A file may be there twice. */
GPtrArray *sources_find(const Sources *sources, const char *pattern);

/* Lends the paths that have been read; the array ends with NULL. */
const char **sources_paths(const Sources *sources);
/* Whether one of them now holds something else. */
bool sources_are_outdated(const Sources *sources);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)
