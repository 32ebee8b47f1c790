/* The results of a cell that bear on an entry, in their turn. */
#pragma once

#include "model/judge/run_reading.h"

typedef struct {
    const Run *run;
    const CellVisit *visit;
    RunReading reading;
    bool starts_mask; /* the test ran in the ordinary run before, and is skipped in this one */
    bool is_repeat;   /* a pass whose results an earlier run had already; set when it is weighed */
} Observation;

typedef enum {
    COVERAGE_NO_RESULTS, /* none that could show whether the entry applies there now */
    COVERAGE_NONE,
    COVERAGE_SOME,
} Coverage;

/* Replaces the contents of `observations`, and tells whether the entry may apply to any result. */
Coverage observations_collect(CellReader *reader, const Environment *environment, GArray *observations);

static inline const Observation *observation_at(const GArray *observations, guint index)
{
    return &g_array_index(observations, Observation, index);
}

/* Whether all that the entry covers passed, whatever the run is worth. */
static inline bool observation_is_pass(const Observation *observation)
{
    const RunReading *reading = &observation->reading;
    return reading->passed && !reading->failed && !reading->blocked;
}

/* Whether the run surely tested code that is in HEAD, in this environment. */
static inline bool observation_is_sure(const Observation *observation)
{
    return run_counts(observation->run) && observation->visit->fit != FIT_AMBIGUOUS;
}
