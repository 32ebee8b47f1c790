/* How many tests were masked in each run. A history keeps no old registries, so today's entries are held
 * against the runs since their `added` day. */
#pragma once

#include "model/history/history.h"
#include "model/match/registry.h"

typedef struct {
    const Run *run;
    guint tests;
    guint masked;    /* a skip, xfail or flaky entry covers the test, or one of its samples */
    guint passing;   /* those of them that passed */
    guint by_runner; /* reported as skipped or as expected to fail, under an entry or not */
} TrendPoint;

typedef struct {
    const char *config;
    GArray *points; /* oldest first; never empty */
} Trend;

/* A Trend for each config. Runs that hold only a part of a suite would look like progress, so lists, runs of
 * `verify`, and broken, trimmed or unfinished runs are left out, as are those that no verdict counts. */
GArray *trends_new(const Registry *registry, const History *history);

static inline const TrendPoint *trend_point(const Trend *trend, guint index)
{
    return &g_array_index(trend->points, TrendPoint, index);
}
