#include "tui/errands.h"

#include <time.h>

enum { BEFORE_DRAWING_MS = 15, SLICE_MS = 4 };

/* Returns whether there was a step to take. */
typedef bool (*Step)(App *app);

static gint64 processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (gint64)now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

/* Returns whether work may be left. By the processor's time, a busy machine gets as far as an idle one. That
 * clock is slow to read, so the ordinary one tells when to look at it. */
static bool work_for(App *app, Step step, int ms)
{
    gint64 left = ms * G_TIME_SPAN_MILLISECOND;
    gint64 deadline = processor_time() + left;
    for (; left > 0; left = deadline - processor_time()) {
        gint64 look_at = g_get_monotonic_time() + left;
        do {
            if (!app->project || !step(app))
                return false;
        } while (g_get_monotonic_time() < look_at);
    }
    return true;
}

static bool step_in_front(App *app)
{
    return view_step(app, app_view(app), app->lookup);
}

static bool step_ahead(App *app)
{
    if (facet_index_step(app_view(app)->facets))
        return true;
    for (guint tab = 0; tab < TAB_COUNT; tab++) {
        View *view = app->tabs[tab]->pdata[0];
        if (view->ops->prepare && view_step(app, view, app->lookup))
            return true;
    }
    return false;
}

static bool is_front_unfinished(App *app)
{
    const View *view = app_view(app);
    return !view->is_loaded || view->is_filtered_in_part;
}

void errands_before_drawing(App *app)
{
    work_for(app, step_in_front, BEFORE_DRAWING_MS);
}

gunichar errands_until_key(App *app, int wait_ms)
{
    if (!app->project)
        return screen_read_key(wait_ms);
    Step step = is_front_unfinished(app) ? step_in_front : step_ahead;
    gint64 due = g_get_monotonic_time() + wait_ms * G_TIME_SPAN_MILLISECOND;
    gunichar key = screen_read_key(0);
    while (!key && g_get_monotonic_time() < due) {
        bool has_more = work_for(app, step, SLICE_MS);
        /* Writers get their turn between slices. A fault stays, for app_end_reading() to show. */
        bool is_sound = project_end_reading(app->project, NULL);
        if (!is_sound || (!has_more && step == step_in_front))
            return INPUT_NONE;
        if (!has_more)
            return screen_read_key(wait_ms);
        key = screen_read_key(0);
    }
    return key;
}
