/* Notices which of some files any process opens. A folder counts when it is listed, or a file in it is
 * opened. It needs Linux. */
#pragma once

#include <glib.h>

typedef struct OpenWatch OpenWatch;

OpenWatch *open_watch_new(void);
/* A file that cannot be watched is never reported. */
void open_watch_add(OpenWatch *watch, const char *path);
/* Adds the paths of those that were opened so far to a set that owns its keys. */
void open_watch_collect(OpenWatch *watch, GHashTable *paths);
void open_watch_free(OpenWatch *watch);
