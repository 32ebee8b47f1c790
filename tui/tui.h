/* The terminal UI. */
#pragma once

#include "ops/project.h"
#include "ops/run_options.h"

typedef struct {
    ProjectOptions project;
    const RunOptions *run; /* its tags are for verifying, and choose the newest run */
    guint jobs;
} TuiOptions;

bool tui_run(const TuiOptions *options, GError **error);
