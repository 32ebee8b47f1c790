/* The text files behind one load of a registry. Each is read once and kept, so that an edit works on the
 * bytes that were judged, and a proposed edit can be loaded before it is written. */
#pragma once

#include "base/error.h"

typedef struct Sources Sources;

Sources *sources_new(void);
Sources *sources_copy(const Sources *sources);
/* Stands in for what the file holds. */
void sources_put(Sources *sources, const char *path, const char *text);
void sources_free(Sources *sources);
/* Lends the file's text. */
const char *sources_read(Sources *sources, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)
