/* Puts the pre-commit hook in place, around one that is there already, and takes it out again. */
#pragma once

#include "ops/project.h"

typedef struct {
    char *path;
    bool changed;
    bool has_other; /* an earlier hook runs first, or is back */
} Installed;

bool hook_install(const Project *project, bool strict, Installed *installed, GError **error);
bool hook_uninstall(Installed *installed, GError **error);
