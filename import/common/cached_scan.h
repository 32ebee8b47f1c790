/* Makes a record of a file's text, or takes it from the cache if that content was scanned before. */
#pragma once

#include "base/sources.h"
#include "import/common/packer.h"

typedef struct {
    const char *name; /* tells its records from those of other scanners */
    /* The record must depend on nothing but the text. */
    void *(*scan)(const char *path, const char *text, GError **error);
    /* Writes the record, or reads a new one if it is NULL, and gives it. */
    void *(*pack)(Packer *packer, void *record);
    GDestroyNotify free;
} Scanner;

/* Fails if the file cannot be read or scanned. A failure is not cached. */
void *cached_scan(const Scanner *scanner, Sources *sources, const char *path, GError **error);
