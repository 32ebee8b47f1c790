/* Finds out whether a runner can exit well at all, before any test is blamed for its exit status. */
#pragma once

#include "ops/project.h"
#include "rerun/job.h"

typedef enum { BASELINE_UNKNOWN, BASELINE_EXITS_WELL, BASELINE_EXITS_BADLY } Baseline;

typedef struct {
    const RunnerSetup *setup;
    const char *end;           /* the bad one, from job_describe_end() */
    const GPtrArray *unmasked; /* a few Targets that are under no entry */
    const GPtrArray *suspects; /* Targets that passed in a batch that exited badly */
    bool has_exited_well;      /* on some other batch */
} BaselineQuestion;

/* Starts the runner a few times. A suspect that fails meanwhile is added to `run`. */
bool baseline_find(Project *project, const BaselineQuestion *question, Run *run, Baseline *baseline,
                   GError **error);
