#include "tui/tui.h"

#include "tui/background.h"
#include "tui/entries_view.h"
#include "tui/errands.h"
#include "tui/failures_view.h"
#include "tui/input.h"
#include "tui/layout.h"
#include "tui/matrix_view.h"
#include "tui/runs_view.h"
#include "tui/trying.h"

enum { IDLE_MS = 500, BUSY_MS = 50 };

static int wait_ms(App *app)
{
    bool is_finding_ages = app->lookup && cell_lookup_is_busy(app->lookup);
    return app->background.child.pid || is_finding_ages ? BUSY_MS : IDLE_MS;
}

static void renew_details(App *app)
{
    View *view = app_view(app);
    int top = view_details(app, view)->top;
    g_clear_pointer(&view->details, page_free);
    view_details(app, view)->top = top;
}

/* Draws, waits for a key, and uses the time between keys. */
static void loop(App *app)
{
    gint64 looked_at = g_get_monotonic_time();
    while (!app->quits && !children_stop_signal() && !screen_is_gone()) {
        errands_before_drawing(app);
        layout_draw(app);
        app_end_reading(app);
        gunichar key = errands_until_key(app, wait_ms(app));
        if (key)
            input_handle_key(app, key);
        background_advance(app);
        if (app->lookup && cell_lookup_take_news(app->lookup))
            renew_details(app);
        if (!key && g_get_monotonic_time() - looked_at >= IDLE_MS * G_TIME_SPAN_MILLISECOND) {
            app_refresh(app);
            looked_at = g_get_monotonic_time();
        }
    }
}

bool tui_run(const TuiOptions *options, GError **error)
{
    static const struct {
        const ViewOps *ops;
        const char *title;
    } tabs[TAB_COUNT] = {{.ops = &view_of_entries, .title = "Entries"},
                         {.ops = &view_of_failures, .title = "Failures"},
                         {.ops = &view_of_matrix, .title = "Matrix"},
                         {.ops = &view_of_runs, .title = "Runs"}};
    g_autoptr(Run) tags = run_new();
    /* Before ncurses, which would otherwise exit on a signal and leave tests running. */
    children_supervise();
    if (!run_options_apply_tags(options->run, tags, error) || !screen_open(error))
        return false;
    g_autoptr(GString) typed = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GPtrArray) undo = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    App app = {.options = options,
               .prompt.text = typed,
               .undo = undo,
               .background = {.child = {.input = -1, .output = -1}, .output = output}};
    for (guint tab = 0; tab < TAB_COUNT; tab++) {
        app.tabs[tab] = g_ptr_array_new_with_free_func((GDestroyNotify)view_free);
        g_ptr_array_add(app.tabs[tab], view_new(tabs[tab].ops, tabs[tab].title, NULL));
    }
    app_reload(&app);
    if (app.project && app.project->notes->len)
        app_say(&app, STYLE_WARN, "%s%s", (char *)app.project->notes->pdata[app.project->notes->len - 1],
                app.project->notes->len > 1 ? " (`unskip status` has more notes)" : "");
    loop(&app);
    screen_free();
    background_end(&app);
    g_clear_pointer(&app.trial, trial_free);
    app_unload(&app);
    app_close_overlay(&app);
    for (guint tab = 0; tab < TAB_COUNT; tab++)
        g_ptr_array_unref(app.tabs[tab]);
    g_free(app.message);
    g_free(app.prompt.label);
    return true;
}
