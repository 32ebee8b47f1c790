/* One round of `verify`: runs each target once, in batches, and narrows a crash, a hang or a bad exit down to
 * its test. */
#pragma once

#include "ops/verify/baseline.h"

typedef struct {
    const RunnerSetup *setup;
    guint jobs;
    const GPtrArray *unmasked; /* a few Targets that are under no entry */
    Baseline *baseline;        /* found when it is first needed, and kept from round to round */
    Job **waiting_job;         /* it is taken for the first batch, unless it is NULL */
    TestStage stage;
    guint number;
} RoundPlan;

/* Adds the results to `run`. Sets `alone` on the targets of a crash that no single one explains. Stops early
 * on a signal or at the deadline, and keeps the batches that have finished. */
bool round_run(Project *project, const RoundPlan *plan, const GPtrArray *targets, Run *run, GError **error);
/* Notes the end of the job's output, and sets the error. */
bool round_fail_to_start(Project *project, const Job *job, const char *detail, GError **error);
