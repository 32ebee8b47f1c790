/* Fetches the runs that this history lacks. A run that cannot be read holds up no other. */
#pragma once

#include "ops/share/pulled.h"
#include "remote/remote.h"

/* A remote that cannot select gives all either way. */
typedef enum { PULL_WHAT_VERDICTS_NEED, PULL_ALL } PullExtent;

/* Runs are stored in batches, oldest first, so after an error the history is as after an earlier pull. */
bool pull_runs(Project *project, Remote *remote, PullExtent extent, Pulled *pulled, GError **error);
