#include "tui/app.h"

#include "base/text.h"
#include "model/match/regex_overrun.h"
#include "ops/query/status.h"

#include <sys/stat.h>

View *app_view(App *app)
{
    const GPtrArray *stack = app->tabs[app->tab];
    View *view = stack->pdata[stack->len - 1];
    if (app->project)
        view_load(app, view, app->lookup);
    return view;
}

void app_push(App *app, View *view)
{
    g_ptr_array_add(app->tabs[app->tab], view);
    app->details_have_focus = false;
}

static gint64 history_changed_at(const Project *project)
{
    struct stat status;
    if (stat(project->paths.db, &status) != 0)
        return 0;
    return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

void app_unload(App *app)
{
    for (guint tab = 0; tab < TAB_COUNT; tab++)
        for (guint i = 0; i < app->tabs[tab]->len; i++)
            view_unload(app->tabs[tab]->pdata[i]);
    g_clear_pointer(&app->lookup, cell_lookup_free);
    g_clear_pointer(&app->judgement, judgement_free);
    g_clear_pointer(&app->project, project_free);
    g_clear_pointer(&app->fault, g_free);
}

void app_reload(App *app)
{
    app_unload(app);
    regex_overrun_forget();
    g_autoptr(GError) fault = NULL;
    g_autoptr(Project) project = project_open(&app->options->project, &fault);
    if (project)
        app->history_changed_at = history_changed_at(project);
    if (!project || !project_load_history(project, &fault)) {
        app->fault = g_strdup(fault->message);
        return;
    }
    g_autoptr(Judgement) judgement = status_judge(project);
    if (!project_end_reading(project, &fault)) {
        app->fault = g_strdup(fault->message);
        return;
    }
    app->project = g_steal_pointer(&project);
    app->judgement = g_steal_pointer(&judgement);
    app->lookup = cell_lookup_new(app->project, app->judgement);
}

bool app_refresh(App *app)
{
    bool files_changed = app->project && sources_are_outdated(app->project->sources);
    if (app->project && !files_changed && history_changed_at(app->project) == app->history_changed_at)
        return false;
    app_reload(app);
    bool had_patch = app->overlay.rewrites;
    if (had_patch)
        app_close_overlay(app);
    if (files_changed || had_patch)
        app_say(app, STYLE_WARN, "%s changed outside and was reloaded%s.",
                files_changed ? "A file" : "The history", had_patch ? ", so the patch is not written" : "");
    return true;
}

void app_end_reading(App *app)
{
    g_autoptr(GError) fault = NULL;
    if (!app->project || project_end_reading(app->project, &fault) || app_refresh(app))
        return;
    app_unload(app);
    app->fault = g_strdup(fault->message);
}

void app_say(App *app, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(app->message);
    app->message = g_strdup_vprintf(format, arguments);
    app->message_style = style;
    va_end(arguments);
}

void app_close_overlay(App *app)
{
    Overlay *overlay = &app->overlay;
    g_clear_pointer(&overlay->page, page_free);
    g_clear_pointer(&overlay->rewrites, g_array_unref);
    g_free(overlay->title);
    g_free(overlay->done);
    g_strfreev(overlay->pruning.ids);
    *overlay = (Overlay){0};
}

void app_show(App *app, const char *title, Page *page)
{
    app_close_overlay(app);
    app->overlay = (Overlay){.title = g_strdup(title), .page = page};
}

void app_ask(App *app, Prompt prompt, const char *text)
{
    prompt.text = g_string_assign(app->prompt.text, text_or(text, ""));
    app->prompt = prompt;
}

Check *app_check(App *app, GError **error)
{
    const Run *run = check_newest_run(app->project, app->options->run, error);
    return run ? check_run(app->project, run, error) : NULL;
}

GPtrArray *app_selected_entry_ids(App *app)
{
    g_autoptr(GPtrArray) items = view_selection(app_view(app));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < items->len; i++) {
        const Assessment *assessment = ((Item *)items->pdata[i])->assessment;
        if (assessment && g_hash_table_add(seen, (Assessment *)assessment))
            g_ptr_array_add(ids, assessment->entry->id);
    }
    if (!ids->len)
        app_say(app, STYLE_WARN, "That is for entries, and none is selected: press 1 to see them.");
    return ids;
}
