/* What the report of one batch says about the tests that the batch was asked to run. */
#pragma once

#include "ops/project.h"
#include "rerun/job.h"

typedef struct {
    char *unreadable; /* why there is no report, or NULL */
    Run *results;     /* with its rows numbered as in the project's history */
    guint reported;
    GPtrArray *unfinished, *missing; /* of Target */
} BatchReport;

void batch_report_clear(BatchReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BatchReport, batch_report_clear)

bool batch_report_read(Project *project, const Job *job, BatchReport *report, GError **error);
