/* The oldest Python that a project supports, by its pyproject.toml. */
#pragma once

#include "base/sources.h"
#include "model/match/registry.h"

/* Sets `policy.supported.python` of a registry that has marks and does not give it. */
void requires_python_load(Registry *registry, const char *registry_path, Sources *sources);
