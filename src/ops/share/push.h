/* Sends the runs that the remote lacks. */
#pragma once

#include "ops/project.h"
#include "remote/remote.h"

typedef struct {
    guint sent;
    guint known;   /* the remote has them already */
    guint refused; /* past a limit, or partly pulled; a note names each */
    bool is_fork;  /* nothing was sent, as this is the job of a fork's pull request */
} Pushed;

bool push_runs(Project *project, Remote *remote, Pushed *pushed, GError **error);
