/* The text files behind one load of a registry. Each is read once and kept, so that an edit works on the
 * bytes that were judged, and a proposed edit can be loaded before it is written. */
#pragma once

#include "base/error.h"
#include "base/scan_cache.h"

typedef struct Sources Sources;

/* Where the files come from, if not all from the disk. */
typedef struct {
    /* Whether it answers for this path. */
    bool (*governs)(void *data, const char *path);
    bool (*has)(void *data, const char *path);
    char *(*read)(void *data, const char *path, GError **error);
    /* Gives the text of folder_text.h. */
    char *(*read_folder)(void *data, const char *path, GError **error);
    /* Appends its paths that fit a pattern. */
    void (*find)(void *data, const char *pattern, GPtrArray *paths);
    /* A name that no other content has, if that is known without reading the file. Both may be NULL. */
    char *(*identify)(void *data, const char *path);
    void *data;
} Origin;

Sources *sources_new(void);
Sources *sources_new_from(Origin origin);
/* It shares the original's files, until others are put in their place. */
Sources *sources_copy(Sources *original);
/* Stands in for what the file holds. */
void sources_put(Sources *sources, const char *path, const char *text);
void sources_free(Sources *sources);

/* The cache is lent. */
void sources_use_cache(Sources *sources, ScanCache *cache);
/* May be NULL. */
ScanCache *sources_cache(const Sources *sources);

/* Lends the file's text, which may be in any encoding. */
const char *sources_read(Sources *sources, const char *path, GError **error);
const char *sources_read_utf8(Sources *sources, const char *path, GError **error);
/* Lends a folder as the text of folder_text.h. From then on sources_read() gives that too. */
const char *sources_read_folder(Sources *sources, const char *path, GError **error);
/* Whether the path was read in that way. */
bool sources_is_folder(Sources *sources, const char *path);
/* Reads the file, if need be. */
bool sources_hash(Sources *sources, const char *path, WideHash *hash, GError **error);
/* The origin's name for the content of a file that is not read yet, or NULL. */
char *sources_identify(Sources *sources, const char *path);
bool sources_exists(const Sources *sources, const char *path);
/* The files that fit a pattern of path_pattern.h, sorted and tidied. A file may be there twice. Those on
 * the disk are read at once. */
GPtrArray *sources_find(Sources *sources, const char *pattern);

/* Lends the paths that have been read or identified; the array ends with NULL. */
const char **sources_paths(const Sources *sources);
/* Whether one of them now holds something else. */
bool sources_are_outdated(const Sources *sources);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)
