#include "ops/hook/hook_install.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/platform.h"
#include "base/replace.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>

#define SIGNATURE "# Written by `unskip hook install`"
#define KEPT_SUFFIX ".before-unskip"

/* libgit2 knows neither core.hooksPath nor a worktree's own settings, so git itself is asked. */
static char *ask_git(const char *folder, const char *option, const char *value, GError **error)
{
    const char *words[] = {"git", "rev-parse", option, value, NULL};
    g_autofree char *answer = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer, &complaint,
                      &status, error))
        return NULL;
    if (status) {
        error_set(error, "git cannot find its hooks here: %s", g_strchomp(complaint));
        return NULL;
    }
    if (g_str_has_suffix(answer, "\n"))
        answer[strlen(answer) - 1] = '\0';
    g_autofree char *base = g_canonicalize_filename(folder, NULL);
    return g_canonicalize_filename(answer, base);
}

static bool exists(const char *path)
{
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

static bool is_ours(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && strstr(text, SIGNATURE);
}

static bool check_done(int status, const char *path, GError **error)
{
    return status == 0 || fail_at(error, path, 0, "cannot change it: %s", g_strerror(errno));
}

/* A hook runs at the top of whichever worktree commits. */
static void append_path(GString *script, const char *flag, const char *top, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *inside = path_under(top, whole);
    g_autofree char *quoted = text_script_word(text_or(inside, whole));
    g_string_append_printf(script, " %s=%s", flag, quoted);
}

static char *write_script(const Project *project, const char *top, bool strict)
{
    g_autofree char *program = realpath(platform_program_file(), NULL);
    g_autofree char *quoted = text_script_word(text_or(program, "unskip"));
    GString *script = g_string_new(embedded_text("src/adapters/git/pre-commit"));
    g_string_append_printf(script, "\nrun_unskip %s", quoted);
    append_path(script, "--registry", top, project->paths.registry);
    if (!project->paths.db_is_default)
        append_path(script, "--db", top, project->paths.db);
    g_string_append_printf(script, " hook run%s\n", strict ? " --strict" : "");
    return g_string_free(script, FALSE);
}

bool hook_install(const Project *project, bool strict, Installed *installed, GError **error)
{
    g_autofree char *top = ask_git(".", "--show-toplevel", NULL, error);
    if (!top)
        return false;
    installed->path = ask_git(top, "--git-path", "hooks/pre-commit", error);
    const char *path = installed->path;
    if (!path)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *kept = g_strconcat(path, KEPT_SUFFIX, NULL);
    g_autofree char *script = write_script(project, top, strict);
    bool moves = exists(path) && !is_ours(path);
    if (moves && exists(kept))
        return fail_at(error, path, 0, "it is another hook, and %s is taken too; remove one of them", kept);
    if (!check_done(g_mkdir_with_parents(folder, 0777), folder, error) ||
        (moves && !check_done(g_rename(path, kept), path, error)))
        return false;
    installed->has_other = exists(kept);
    installed->changed = file_replace(path, script, error) && check_done(g_chmod(path, 0755), path, error);
    if (!installed->changed && moves)
        g_rename(kept, path);
    return installed->changed;
}

bool hook_uninstall(Installed *installed, GError **error)
{
    installed->path = ask_git(".", "--git-path", "hooks/pre-commit", error);
    const char *path = installed->path;
    if (!path)
        return false;
    if (!is_ours(path))
        return true;
    g_autofree char *kept = g_strconcat(path, KEPT_SUFFIX, NULL);
    installed->has_other = exists(kept);
    int status = installed->has_other ? g_rename(kept, path) : g_unlink(path);
    installed->changed = check_done(status, path, error);
    return installed->changed;
}
