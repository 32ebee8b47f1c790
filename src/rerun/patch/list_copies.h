/* Copies of a list, as a build or an installation makes them. A patch does not reach them. */
#pragma once

#include <glib.h>

typedef enum {
    COPY_NONE,    /* it only has the same name */
    COPY_PATCHED, /* it was made again from the patched list */
    COPY_OLDER,
    COPY_UNPATCHED,
} CopyKind;

/* The real paths of the files and folders under `top` whose name is in the set. In a huge tree it misses
 * some. */
GPtrArray *list_copies_find(const char *top, GHashTable *names);
CopyKind list_copy_kind(const char *path, const char *real_text, const char *patched_text);
