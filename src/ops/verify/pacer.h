/* Lets tests into the rounds. Before a deadline it takes only as many at a time as can still be proven, since
 * one pass of every test would prove nothing. */
#pragma once

#include "model/history/run.h"
#include "rerun/runner.h"

typedef struct {
    gint64 deadline; /* 0 lets all in at once */
    guint rounds_to_prove, jobs;
    /* Measured on the last round. */
    guint last_count;
    double start_seconds, test_seconds;
} Pacer;

/* Moves Targets from the start of `waiting` to `running`. */
void pacer_admit(const Pacer *pacer, GPtrArray *waiting, GPtrArray *running);
void pacer_measure(Pacer *pacer, const Run *run, guint test_count, double seconds);
