/* What `sweep` found, and what trying a patch showed. All but the patch goes to standard error. */
#pragma once

#include "ops/sweep/sweep.h"
#include "ops/sweep/sweep_project.h"

typedef struct {
    const SweepProject *project;
    const SweepOptions *options;
    const Swept *swept;
    bool was_written;
    const char *commit; /* its short id, or NULL */
} SweepReport;

void sweep_print_plan(const SweepProject *project);
void sweep_print_round(guint round, const Run *run);
void sweep_print_text(const SweepReport *report);
void sweep_print_json(const SweepReport *report);
/* It gives the evidence for each edit. */
char *sweep_commit_message(const SweepReport *report);
