#include "model/history/test_results.h"

TestResults *test_results_new(guint32 test, const Sighting *sightings, guint count)
{
    size_t row_count = 0;
    for (guint i = 0; i < count; i++)
        row_count += sightings[i].count;
    TestResults *results = g_malloc(sizeof *results + count * sizeof(Sighting) + row_count * sizeof(Row));
    results->test = test;
    results->count = count;
    Row *rows = (Row *)(results->sightings + count);
    for (guint i = 0; i < count; i++) {
        results->sightings[i] = sightings[i];
        results->sightings[i].rows = rows;
        for (guint j = 0; j < sightings[i].count; j++)
            *rows++ = sightings[i].rows[j];
    }
    return results;
}
