#include "tui/external_editor.h"

#include "base/text.h"

void external_editor_open(App *app)
{
    g_autoptr(GError) fault = NULL;
    const Item *item = view_current(app_view(app));
    const Entry *entry = item && item->assessment ? item->assessment->entry : NULL;
    g_autofree char *path = entry ? g_strdup(entry->source.file)
                                  : project_find_registry(app->options->project.registry_path, &fault);
    if (!path) {
        app_say(app, STYLE_WARN, "There is no registry to open: quit, and run `unskip init`.");
        return;
    }
    /* As in git, the variable is a command line; the file's name stays an argument. */
    const char *editor = text_or(g_getenv("VISUAL"), text_or(g_getenv("EDITOR"), "vi"));
    g_autofree char *command = g_strconcat(editor, " \"$@\"", NULL);
    g_autofree char *line = g_strdup_printf("+%u", entry ? entry->source.line : 1);
    g_autofree char *file = g_canonicalize_filename(path, NULL);
    const char *words[] = {"sh", "-c", command, editor, line, file, NULL};
    int status;
    screen_close();
    bool ok = g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                           NULL, NULL, NULL, NULL, &status, &fault) &&
              g_spawn_check_wait_status(status, &fault);
    app_reload(app);
    if (!ok)
        app_say(app, STYLE_WARN, "The editor '%s' failed: %s. Set VISUAL or EDITOR.", editor, fault->message);
}
