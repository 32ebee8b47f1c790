/* What the command line tells the terminal UI. */
#pragma once

#include "ops/ingest/run_options.h"
#include "ops/project.h"

typedef struct {
    ProjectOptions project;
    const RunOptions *run; /* its tags are for running tests, and choose the newest run */
    guint jobs;
} TuiOptions;
