/* How many tests were masked in each run, by the entries that were in place for it. */
#pragma once

#include "ops/project.h"

typedef struct {
    const Run *run;
    MaskCounts counts;
    guint8 *masked_tests; /* a bit for each test number; NULL if `gc` has left only the counts */
} TrendPoint;

typedef struct {
    GArray *points;     /* oldest first */
    guint unknown_runs; /* those that have no point, because their entries or some results are not here */
} Trend;

/* Runs that hold only a part of a suite would look like progress, so lists, runs of `verify`, and broken or
 * unfinished runs are left out, as are those that no verdict counts. */
Trend *trend_new(Project *project);
void trend_free(Trend *trend);

static inline const TrendPoint *trend_point(const Trend *trend, guint index)
{
    return &g_array_index(trend->points, TrendPoint, index);
}

bool trend_point_masks(const TrendPoint *point, guint32 test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trend, trend_free)
