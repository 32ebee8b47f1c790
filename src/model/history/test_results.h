/* All that a history has of one test. */
#pragma once

#include "model/history/run.h"

/* A test's rows in one run: its results, each followed by its samples. */
typedef struct {
    const Run *run;
    const Row *rows;
    guint count;
} Sighting;

/* One allocation, with its rows. */
typedef struct {
    guint32 test;
    guint count;
    Sighting sightings[]; /* oldest first */
} TestResults;

/* Copies the sightings, and the rows that they point at. */
TestResults *test_results_new(guint32 test, const Sighting *sightings, guint count);

/* The result that stands for the test in that run. */
static inline const Row *sighting_result(const Sighting *sighting)
{
    return sighting->count == 1 ? sighting->rows : rows_worst(sighting->rows, sighting->count);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestResults, g_free)
