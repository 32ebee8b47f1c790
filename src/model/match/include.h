/* A foreign list that a registry includes, as the registry loader hands it to an importer. */
#pragma once

#include "base/sources.h"
#include "model/match/registry.h"

typedef struct {
    const char *path;
    const char *format;
    const char *config; /* limits every entry to this config; may be NULL */
    int expect;         /* an Expect, or -1 for the format's own */
    Sources *sources;
    const char *pattern;            /* the path with stars that found it, or NULL */
    const Description *description; /* for the formats that need one; it then gives `config` and `expect` */
} Include;

typedef struct {
    const char *const *formats; /* ends with NULL */
    /* Adds the list's entries to the registry. */
    bool (*load)(const Include *include, Registry *registry, GError **error);
    /* Once all lists are loaded. */
    void (*finish)(Registry *registry);
} Importer;
