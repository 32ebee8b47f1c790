/* What the report of one batch says about the tests that the batch was asked to run. */
#pragma once

#include "ops/project.h"
#include "rerun/job.h"

typedef struct {
    char *unreadable; /* why there is no report, or NULL */
    Run *results;     /* with its rows numbered as in the project's history */
    guint reported;
    GPtrArray *unfinished, *missing; /* of Target */
    /* Of Target: those with a pass, of the test or a sample, and no failure that would set the exit status.
     */
    GPtrArray *passed;
    GPtrArray *plainly_passed; /* of those, the ones with no unexpected pass */
    bool has_failure;          /* an expected one does not count */
    bool has_other_failure;    /* of a test that was not asked for */
    GHashTable *outcomes; /* by the rows' test numbers: a bit for each that the test or its samples had */
} BatchReport;

void batch_report_clear(BatchReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BatchReport, batch_report_clear)

bool batch_report_read(Project *project, const Job *job, BatchReport *report, GError **error);
/* Whether it exited as a harness does for an unexpected pass. */
bool batch_report_excuses_exit(const BatchReport *report, const Job *job);
void batch_report_keep_all(const BatchReport *report, Run *run);
/* Leaves out the passes of `passed`, but no failure: a later pass must not hide that. */
void batch_report_keep_settled(const BatchReport *report, Run *run);
/* Keeps all but the passes of `plainly_passed`. */
void batch_report_keep_unexpected(const BatchReport *report, Run *run);
