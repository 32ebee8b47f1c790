#include "ops/verify/pacer.h"

/* The first tests may be much quicker than the rest, so the rounds grow by steps. */
enum { FIRST_TESTS_A_JOB = 2, MOST_GROWTH = 8 };
#define LEAST_TEST_SECONDS 1e-3

static guint count_affordable(const Pacer *pacer)
{
    if (!pacer->last_count)
        return FIRST_TESTS_A_JOB * pacer->jobs;
    double seconds_left = (double)(pacer->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
    double count = (seconds_left / pacer->rounds_to_prove - pacer->start_seconds) / pacer->test_seconds;
    return (guint)CLAMP(count, 1, (double)pacer->last_count * MOST_GROWTH);
}

void pacer_admit(const Pacer *pacer, GPtrArray *waiting, GPtrArray *running)
{
    guint count = waiting->len;
    if (pacer->deadline) {
        guint room = count_affordable(pacer);
        count = MIN(count, room - MIN(room, running->len));
    }
    gsize waiting_count;
    g_autofree void **targets = g_ptr_array_steal(waiting, &waiting_count);
    for (gsize i = 0; i < waiting_count; i++)
        g_ptr_array_add(i < count ? running : waiting, targets[i]);
}

void pacer_measure(Pacer *pacer, const Run *run, guint test_count, double seconds)
{
    double in_tests = 0;
    for (guint i = 0; i < run->rows->len; i++) {
        const Row *row = run_row(run, i);
        if (!row_is_sample(row))
            in_tests += row->duration < 0 ? seconds : row->duration;
    }
    in_tests = MIN(in_tests / pacer->jobs, seconds);
    pacer->last_count = test_count;
    pacer->start_seconds = seconds - in_tests;
    pacer->test_seconds = MAX(in_tests / test_count, LEAST_TEST_SECONDS);
}
