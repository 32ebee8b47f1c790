/* A history turned around: for each test, the runs that have it. Foreign runs are left out. */
#pragma once

#include "model/history/history.h"

/* A test's rows in one run. */
typedef struct {
    guint32 run_index;
    guint32 first_row;
} Sighting;

typedef struct {
    const History *history;
    guint32 *starts; /* by test number, into `sightings` */
    Sighting *sightings;
} Timeline;

Timeline *timeline_new(const History *history);
Timeline *timeline_new_with_foreign(const History *history);
void timeline_free(Timeline *timeline);

/* Oldest first. */
static inline const Sighting *timeline_of(const Timeline *timeline, guint32 test, guint *count)
{
    *count = timeline->starts[test + 1] - timeline->starts[test];
    return timeline->sightings + timeline->starts[test];
}

static inline const Run *sighting_run(const History *history, const Sighting *sighting)
{
    return history_run(history, sighting->run_index);
}

static inline const Row *sighting_rows(const History *history, const Sighting *sighting, guint *count)
{
    const Run *run = sighting_run(history, sighting);
    *count = rows_span(run->rows, sighting->first_row);
    return run_row(run, sighting->first_row);
}

/* The result that stands for the test in that run. */
static inline const Row *sighting_result(const History *history, const Sighting *sighting)
{
    guint count;
    const Row *rows = sighting_rows(history, sighting, &count);
    return rows_worst(rows, count);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
