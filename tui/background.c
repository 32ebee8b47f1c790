#include "tui/background.h"

#include "base/platform.h"
#include "report/text/progress_report.h"

#include <signal.h>

enum { BAR_WIDTH = 20 };

bool background_is_available(App *app)
{
    if (app->background.child.pid) {
        app_say(app, STYLE_WARN, "Tests are running already; x stops them.");
        return false;
    }
    if (!app->project->registry->verify.runner) {
        app_say(app, STYLE_WARN,
                "The registry does not say how to run tests; add, for example, "
                "`verify: {runner: pytest, command: [python3, -m, pytest]}`.");
        return false;
    }
    return true;
}

static void add_flag(GPtrArray *words, const char *flag, const char *value)
{
    if (value)
        g_ptr_array_add(words, g_strconcat(flag, value, NULL));
}

static void add_each(GPtrArray *words, const char *flag, const char *const *values)
{
    for (const char *const *value = values; value && *value; value++)
        add_flag(words, flag, *value);
}

static GPtrArray *command_line(const App *app, const BackgroundPlan *plan)
{
    const TuiOptions *options = app->options;
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(platform_program_file()));
    add_flag(words, "--registry=", app->project->paths.registry);
    add_flag(words, "--db=", options->project.db_path);
    add_each(words, "", plan->words);
    g_ptr_array_add(words, g_strdup_printf("--jobs=%u", options->jobs));
    g_ptr_array_add(words, g_strdup("--progress"));
    add_each(words, "--tag=", (const char *const *)options->run->tags);
    if (plan->ids)
        g_ptr_array_add(words, g_strdup("--"));
    add_each(words, "", plan->ids);
    return words;
}

void background_start(App *app, const BackgroundPlan *plan)
{
    Background *background = &app->background;
    *background = (Background){
        .title = plan->title,
        .finish = plan->finish,
        .output = g_string_truncate(background->output, 0),
    };
    g_autoptr(GPtrArray) words = command_line(app, plan);
    g_auto(GStrv) environment = g_get_environ();
    ChildPlan child = {.words = words, .environment = environment, .stdout_path = plan->stdout_path};
    g_autoptr(GError) fault = NULL;
    if (!child_start(&child, &background->child, &fault)) {
        child_clear(&background->child);
        app_say(app, STYLE_BAD, "%s", fault->message);
    }
}

/* Takes the lines of progress out of the output. */
static void read_progress(Background *background)
{
    while (child_read(&background->child, background->output))
        continue;
    char *line = background->output->str;
    for (char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        g_autofree char *text = g_strndup(line, (size_t)(end - line));
        if (!progress_parse(text, &background->progress)) {
            line = end + 1;
            continue;
        }
        g_string_erase(background->output, line - background->output->str, end + 1 - line);
        background->has_progress = true;
        background->rounds = MAX(background->rounds, background->progress.round);
    }
}

void background_advance(App *app)
{
    Background *background = &app->background;
    if (!background->child.pid)
        return;
    bool has_ended = child_has_ended(&background->child);
    read_progress(background);
    if (!has_ended)
        return;
    child_clear(&background->child);
    app_refresh(app);
    background->finish(app);
}

void background_draw(const App *app, Pen pen)
{
    const Background *background = &app->background;
    const TestProgress *progress = &background->progress;
    pen_format(&pen, STYLE_WARN, " %s", background->is_stopping ? "Stopping" : background->title);
    if (background->has_progress) {
        g_autofree char *stage = progress_title(progress);
        pen_format(&pen, STYLE_PLAIN, "  %c%s ", g_ascii_tolower(*stage), stage + 1);
    }
    if (progress->total) {
        g_autofree char *bar = progress_bar(progress->done, progress->total, BAR_WIDTH);
        pen_format(&pen, STYLE_PLAIN, " %s  %u of %u tests ", bar, progress->done, progress->total);
    }
    keymap_put_hints(&pen, (const Action[]){ACTION_CANCEL, ACTION_NONE});
}

void background_show_failure(App *app)
{
    Page *page = page_new();
    page_quote(page, app->background.output->str, G_MAXUINT);
    app_show(app, "The tests could not run", page);
}

void background_stop(App *app)
{
    Background *background = &app->background;
    background->is_stopping = background->child.pid && kill(background->child.pid, SIGTERM) == 0;
    if (!background->is_stopping)
        app_say(app, STYLE_WARN, "No tests are running.");
}

void background_end(App *app)
{
    Background *background = &app->background;
    background_stop(app);
    while (!child_has_ended(&background->child)) {
        child_await_any((Child *[]){&background->child}, 1);
        read_progress(background);
    }
    child_clear(&background->child);
}
