#include "model/history/twins.h"

#include "base/order.h"

static int compare_runs(const void *a, const void *b)
{
    return order_numbers(((const Sighting *)a)->run->index, ((const Sighting *)b)->run->index);
}

static bool has_run_twice(const GArray *sightings)
{
    for (guint i = 1; i < sightings->len; i++)
        if (g_array_index(sightings, Sighting, i).run == g_array_index(sightings, Sighting, i - 1).run)
            return true;
    return false;
}

static void rename_rows(TestResults *results)
{
    for (guint i = 0; i < results->count; i++)
        for (guint j = 0; j < results->sightings[i].count; j++)
            ((Row *)results->sightings[i].rows)[j].test = results->test;
}

bool twins_are_any_in(const History *history, guint32 test, const TestSet *tests)
{
    const GArray *twins = history_twins(history, test);
    for (guint i = 0; twins && i < twins->len; i++)
        if (test_set_has(tests, g_array_index(twins, guint32, i)))
            return true;
    return test_set_has(tests, test);
}

TestResults *twins_results(const History *history, guint32 test)
{
    const GArray *twins = history_twins(history, test);
    if (!twins)
        return history_results(history, test);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    for (guint i = 0; i < twins->len; i++) {
        TestResults *part = history_results(history, g_array_index(twins, guint32, i));
        g_ptr_array_add(parts, part);
        g_array_append_vals(sightings, part->sightings, part->count);
    }
    g_array_sort(sightings, compare_runs);
    if (has_run_twice(sightings))
        return history_results(history, test);
    TestResults *results = test_results_new(test, (Sighting *)sightings->data, sightings->len);
    rename_rows(results);
    return results;
}
