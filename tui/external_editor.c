#include "tui/external_editor.h"

#include "base/text.h"

#include <signal.h>
#include <sys/wait.h>

enum { LOOK_EVERY_MS = 20 };

/* Ctrl-C is the editor's to answer. */
static bool must_leave(void)
{
    return screen_is_gone() || children_stop_signal() == SIGHUP || children_stop_signal() == SIGTERM;
}

/* An editor that is left gets SIGHUP, on which it can save what was typed. */
static bool run_editor(const char *const *words, GError **error)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_DO_NOT_REAP_CHILD;
    GPid editor;
    if (!g_spawn_async(NULL, (char **)words, NULL, flags, NULL, NULL, &editor, error))
        return false;
    int status = 0;
    while (waitpid(editor, &status, WNOHANG) == 0) {
        if (must_leave()) {
            kill(editor, SIGHUP);
            return true;
        }
        g_usleep(LOOK_EVERY_MS * G_TIME_SPAN_MILLISECOND);
    }
    return g_spawn_check_wait_status(status, error);
}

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
    screen_close();
    bool ok = run_editor(words, &fault);
    if (must_leave())
        return;
    app_reload(app);
    if (!ok)
        app_say(app, STYLE_WARN, "The editor '%s' failed: %s. Set VISUAL or EDITOR.", editor, fault->message);
}
