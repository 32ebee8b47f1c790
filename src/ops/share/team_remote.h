/* Finds the remote on which a project's team shares its history. */
#pragma once

#include "ops/project.h"
#include "remote/remote.h"

/* `given` is the value of --remote, or NULL for the registry's. This does not use the network yet. */
Remote *team_remote_open(Project *project, const char *given, GError **error);
