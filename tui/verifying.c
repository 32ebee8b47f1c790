#include "tui/verifying.h"

#include "base/text.h"
#include "tui/background.h"

static void tell_end(App *app)
{
    const Background *background = &app->background;
    guint stale = app->judgement ? judgement_stale_count(app->judgement) : 0;
    if (background->is_stopping) {
        app_say(app, STYLE_WARN, "Stopped; the tests that had finished are stored.");
    } else if (background->child.status && !app->overlay.page && !app->prompt.label) {
        background_show_failure(app);
    } else if (background->child.status || !background->rounds) {
        app_say(app, STYLE_WARN, "No test was run; `unskip verify` tells why.");
    } else {
        app_say(app, STYLE_GOOD, "Verified in %u %s: %u %s stale, %u before.", background->rounds,
                text_plural(background->rounds, "round", "rounds"), stale,
                text_plural(stale, "entry is", "entries are"), app->stale_before_verifying);
    }
}

void verifying_start(App *app)
{
    if (!background_is_available(app))
        return;
    g_autoptr(GPtrArray) ids = app_selected_entry_ids(app);
    if (!ids->len)
        return;
    app->stale_before_verifying = judgement_stale_count(app->judgement);
    BackgroundPlan plan = {
        .title = "Verifying",
        .words = (const char *const[]){"verify", NULL},
        .ids = (const char *const *)ids->pdata,
        .stdout_path = "/dev/null",
        .finish = tell_end,
    };
    background_start(app, &plan);
}
