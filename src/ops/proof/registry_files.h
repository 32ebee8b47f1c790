/* A registry's files, as git knows them. */
#pragma once

#include "base/sources.h"
#include "model/match/registry.h"
#include "vcs/vcs.h"

typedef struct {
    const char *path; /* of unskip.yaml */
    const Registry *registry;
    Sources *sources;
} LoadedRegistry;

typedef enum {
    ROLE_CODE,     /* also tests that have marks, as a fix may be in the test itself */
    ROLE_REGISTRY, /* unskip's own YAML, which no test's outcome depends on */
    ROLE_LIST,     /* a foreign list, which may hold code too */
} FileRole;

/* Maps a path from the top of the checkout to its FileRole. */
GHashTable *registry_files_map(const LoadedRegistry *loaded, Vcs *vcs);

/* A file in a folder that is a list has the folder's role. */
FileRole registry_files_role(GHashTable *roles, const char *path);
