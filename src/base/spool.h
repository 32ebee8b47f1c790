/* Pairs of strings, deduplicated and kept in a temporary file so that they cost no memory. */
#pragma once

#include "base/error.h"

typedef struct Spool Spool;

Spool *spool_new(void);
void spool_free(Spool *spool);
/* Ids start at 1; equal pairs get the same one. */
bool spool_put(Spool *spool, const char *first, const char *second, guint32 *id, GError **error);
bool spool_get(Spool *spool, guint32 id, char **first, char **second, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)
