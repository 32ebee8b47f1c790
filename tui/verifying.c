#include "tui/verifying.h"

#include "base/text.h"
#include "report/text/progress_report.h"

#include <signal.h>

enum { BAR_WIDTH = 20 };

static void add_flag(GPtrArray *words, const char *flag, const char *value)
{
    if (value)
        g_ptr_array_add(words, g_strconcat(flag, value, NULL));
}

void verifying_start(App *app)
{
    Verifying *verifying = &app->verifying;
    const TuiOptions *options = app->options;
    if (verifying->child.pid) {
        app_say(app, STYLE_WARN, "Tests are running already; x stops them.");
        return;
    }
    g_autoptr(GPtrArray) ids = app_selected_entry_ids(app);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) fault = NULL;
    if (!ids->len)
        return;
    g_ptr_array_add(words, g_strdup("/proc/self/exe"));
    add_flag(words, "--registry=", app->project->paths.registry);
    add_flag(words, "--db=", options->project.db_path);
    g_ptr_array_add(words, g_strdup("verify"));
    g_ptr_array_add(words, g_strdup_printf("--jobs=%u", options->jobs));
    g_ptr_array_add(words, g_strdup("--progress"));
    for (char **tag = options->run->tags; tag && *tag; tag++)
        add_flag(words, "--tag=", *tag);
    g_ptr_array_add(words, g_strdup("--"));
    for (guint i = 0; i < ids->len; i++)
        add_flag(words, "", ids->pdata[i]);
    g_auto(GStrv) environment = g_get_environ();
    *verifying = (Verifying){.output = g_string_truncate(verifying->output, 0),
                             .stale_before = judgement_stale_count(app->judgement)};
    ChildPlan plan = {.words = words, .environment = environment, .folder = NULL, .stdout_path = "/dev/null"};
    if (!child_start(&plan, &verifying->child, &fault)) {
        child_clear(&verifying->child);
        app_say(app, STYLE_BAD, "%s", fault->message);
    }
}

/* Takes the lines of progress out of the output. */
static void read_progress(Verifying *verifying)
{
    while (child_read(&verifying->child, verifying->output))
        continue;
    char *line = verifying->output->str;
    for (char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        g_autofree char *text = g_strndup(line, (size_t)(end - line));
        TestProgress progress;
        if (!progress_parse(text, &progress)) {
            line = end + 1;
            continue;
        }
        g_string_erase(verifying->output, line - verifying->output->str, end + 1 - line);
        if (progress.total) {
            verifying->round = progress.round;
            verifying->done = progress.done;
            verifying->total = progress.total;
        }
    }
}

static void tell_end(App *app)
{
    const Verifying *verifying = &app->verifying;
    guint stale = app->judgement ? judgement_stale_count(app->judgement) : 0;
    if (verifying->is_stopping) {
        app_say(app, STYLE_WARN, "Stopped; the tests that had finished are stored.");
    } else if (verifying->child.status && !app->overlay.page && !app->prompt.label) {
        Page *page = page_new();
        page_quote(page, verifying->output->str, G_MAXUINT);
        app_show(app, "The tests could not run", page);
    } else if (verifying->child.status || !verifying->round) {
        app_say(app, STYLE_WARN, "No test was run; `unskip verify` tells why.");
    } else {
        app_say(app, STYLE_GOOD, "Verified in %u %s: %u %s stale, %u before.", verifying->round,
                text_plural(verifying->round, "round", "rounds"), stale,
                text_plural(stale, "entry is", "entries are"), verifying->stale_before);
    }
}

void verifying_advance(App *app)
{
    Verifying *verifying = &app->verifying;
    if (!verifying->child.pid)
        return;
    bool has_ended = child_has_ended(&verifying->child);
    read_progress(verifying);
    if (!has_ended)
        return;
    child_clear(&verifying->child);
    app_refresh(app);
    tell_end(app);
}

void verifying_draw(const App *app, Pen pen)
{
    const Verifying *verifying = &app->verifying;
    g_autofree char *bar = progress_bar(verifying->done, verifying->total, BAR_WIDTH);
    pen_put(&pen, STYLE_WARN, verifying->is_stopping ? " Stopping" : " Verifying");
    if (verifying->round)
        pen_format(&pen, STYLE_PLAIN, "  round %u  %s  %u of %u tests ", verifying->round, bar,
                   verifying->done, verifying->total);
    keymap_put_hints(&pen, (const Action[]){ACTION_CANCEL, ACTION_NONE});
}

void verifying_stop(App *app)
{
    app->verifying.is_stopping = app->verifying.child.pid && kill(app->verifying.child.pid, SIGTERM) == 0;
    if (!app->verifying.is_stopping)
        app_say(app, STYLE_WARN, "No tests are running.");
}

void verifying_end(App *app)
{
    verifying_stop(app);
    while (!child_has_ended(&app->verifying.child)) {
        child_await_any((Child *[]){&app->verifying.child}, 1);
        read_progress(&app->verifying);
    }
    child_clear(&app->verifying.child);
}
