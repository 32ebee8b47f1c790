#include "model/history/timeline.h"

static bool starts_test(const Run *run, guint index)
{
    return !index || run_row(run, index - 1)->test != run_row(run, index)->test;
}

static Timeline *build(const History *history, bool with_foreign)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->history = history;
    guint32 *starts = timeline->starts = g_new0(guint32, history->tests->len + 1);
    for (guint r = 0; r < history->runs->len; r++) {
        const Run *run = history_run(history, r);
        for (guint i = 0; (with_foreign || !run->foreign) && i < run->rows->len; i++)
            starts[run_row(run, i)->test] += starts_test(run, i);
    }
    for (guint test = 1; test <= history->tests->len; test++)
        starts[test] += starts[test - 1];
    timeline->sightings = g_new(Sighting, starts[history->tests->len] + 1);
    /* Each start is now the end of its range; filling newest first walks it back. */
    for (guint r = history->runs->len; r-- > 0;) {
        const Run *run = history_run(history, r);
        for (guint i = 0; (with_foreign || !run->foreign) && i < run->rows->len; i++)
            if (starts_test(run, i))
                timeline->sightings[--starts[run_row(run, i)->test]] = (Sighting){r, i};
    }
    return timeline;
}

Timeline *timeline_new(const History *history)
{
    return build(history, false);
}

Timeline *timeline_new_with_foreign(const History *history)
{
    return build(history, true);
}

void timeline_free(Timeline *timeline)
{
    g_free(timeline->starts);
    g_free(timeline->sightings);
    g_free(timeline);
}
