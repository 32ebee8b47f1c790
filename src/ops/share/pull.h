/* Fetches the runs that this history lacks. A run that cannot be read holds up no other. */
#pragma once

#include "ops/share/join.h"
#include "remote/remote.h"

typedef struct {
    char *name;
    char *why;
} UnreadRun;

typedef struct {
    Merged merged;
    GArray *unread; /* of UnreadRun */
} Pulled;

void pulled_clear(Pulled *pulled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pulled, pulled_clear)

/* Runs are stored in batches, oldest first, so after an error the history is as after an earlier pull. */
bool pull_runs(Project *project, Remote *remote, Pulled *pulled, GError **error);
