/* What was made of files' contents, kept from one command to the next in .unskip/scans. A key stands for a
 * content, never for a name or a time, so an answer cannot be stale. The file is ignored unless it is whole,
 * and this very build of unskip wrote it in this very place. No fault of it is an error. */
#pragma once

#include "base/digest.h"

typedef struct ScanCache ScanCache;

/* `folder` is the one that has the .unskip. Nothing is read before the first question. */
ScanCache *scan_cache_new(const char *folder);
void scan_cache_free(ScanCache *cache);

/* Lends the record; NULL if there is none. */
GBytes *scan_cache_find(ScanCache *cache, WideHash key);
void scan_cache_put(ScanCache *cache, WideHash key, GBytes *record);
/* Does nothing if no record is new. */
void scan_cache_save(ScanCache *cache);
