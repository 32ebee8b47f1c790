#include "ops/project.h"

#include "base/file.h"
#include "base/journaled_files.h"
#include "base/known_paths.h"
#include "base/stand_ins.h"
#include "base/text.h"
#include "import/import.h"
#include "model/history/mark_runs.h"
#include "model/match/regex_overrun.h"
#include "ops/load_notes.h"
#include "registry/load.h"

#include <errno.h>
#include <stdlib.h>

#define SPOOLED_BIT 0x80000000U

char *project_find_registry(const char *given, GError **error)
{
    if (given)
        return path_tidy(given);
    g_autofree char *folder = realpath(".", NULL);
    for (char *slash = folder; slash;) {
        g_autofree char *path = g_strconcat(folder, "/" REGISTRY_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return path_tidy(path);
        slash = strrchr(folder, '/');
        if (slash)
            *slash = '\0';
    }
    error_set(error,
              "there is no " REGISTRY_NAME " in this folder or above it; write one with `unskip init`");
    return NULL;
}

static bool load_failure(void *data, guint32 number, Failure *failure, GError **error)
{
    Project *project = data;
    if (number & SPOOLED_BIT)
        return spool_get(project->spool, number & ~SPOOLED_BIT, &failure->message, &failure->text, error);
    FailureSource stored = store_failures(project->store);
    return failure_load(&stored, number, failure, error);
}

bool project_keep_failure(Project *project, const char *message, const char *text, guint32 *number,
                          GError **error)
{
    *number = 0;
    if (!*message && !*text)
        return true;
    bool ok = spool_put(project->spool, message, text, number, error);
    *number |= SPOOLED_BIT;
    return ok;
}

Project *project_open(const ProjectOptions *options, GError **error)
{
    g_autoptr(Project) project = g_new0(Project, 1);
    project->notes =
        options->notes ? g_ptr_array_ref(options->notes) : g_ptr_array_new_with_free_func(g_free);
    project->program = g_strdup(options->program ? options->program : "unskip");
    project->spool = spool_new();
    project->history = history_new();
    project->failures = (FailureSource){load_failure, project};
    project->paths.registry = project_find_registry(options->registry_path, error);
    if (!project->paths.registry)
        return NULL;
    project->paths.folder = g_path_get_dirname(project->paths.registry);
    journaled_recover(project->paths.folder, project->notes);
    project->paths.db_is_default = !options->db_path;
    project->paths.db = options->db_path ? g_strdup(options->db_path)
                                         : path_beside(project->paths.registry, ".unskip/history.db");
    known_paths_forget();
    project->scans = scan_cache_new(project->paths.folder);
    Origin origin = options->origin.governs ? options->origin : stand_ins_inherited();
    project->sources = sources_new_from(origin);
    sources_use_cache(project->sources, project->scans);
    project->registry = registry_load(project->paths.registry, project->sources, importer_get(), error);
    if (!project->registry)
        return NULL;
    scan_cache_save(project->scans);
    if (options->tells_each_warning)
        load_notes_add_all(project->registry, project->notes);
    else if (!options->tells_no_warning)
        load_notes_add_brief(project->registry, project->program, project->notes);
    return g_steal_pointer(&project);
}

void project_free(Project *project)
{
    g_autoptr(GError) overrun = NULL;
    if (project->registry && !facet_rules_check(project->registry->rules, &overrun))
        project_note(project, "facets are missing, so no entry counts as stale: %s", overrun->message);
    g_clear_pointer(&project->placing, placing_free);
    if (!project->keeps_registry)
        g_clear_pointer(&project->registry, registry_free);
    history_free(project->history);
    g_clear_pointer(&project->sources, sources_free);
    if (project->scans)
        scan_cache_save(project->scans);
    g_clear_pointer(&project->scans, scan_cache_free);
    spool_free(project->spool);
    store_free(project->store);
    vcs_free(project->vcs);
    g_free(project->paths.registry);
    g_free(project->paths.folder);
    g_free(project->program);
    g_free(project->paths.db);
    g_ptr_array_unref(project->notes);
    g_free(project);
}

void project_note(Project *project, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Each round of a sweep may have the same to say. */
    guint count = project->notes->len;
    if (!count || !g_str_equal(project->notes->pdata[count - 1], note))
        g_ptr_array_add(project->notes, g_steal_pointer(&note));
}

Vcs *project_vcs(Project *project)
{
    if (!project->looked_for_vcs)
        project->vcs = vcs_open(project->paths.folder);
    project->looked_for_vcs = true;
    return project->vcs;
}

char *project_path_from_top(Project *project, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    const char *const bases[] = {vcs_top_folder(project_vcs(project)), ".", project->paths.folder};
    for (size_t i = 0; real && i < G_N_ELEMENTS(bases); i++) {
        char *relative = bases[i] ? path_under(bases[i], real) : NULL;
        if (relative)
            return relative;
    }
    return g_strdup(path + strspn(path, "/"));
}

void project_place_runs(Project *project)
{
    LoadedRegistry loaded = {
        .path = project->paths.registry, .registry = project->registry, .sources = project->sources};
    g_clear_pointer(&project->placing, placing_free);
    Vcs *vcs = history_run_count(project->history) ? project_vcs(project) : NULL;
    project->placing = placing_new(project->history, vcs, project->staged, &loaded);
}

void project_note_unpulled(Project *project)
{
    g_autoptr(Unpulled) unpulled = history_unpulled(project->history, RUNS_ALL);
    guint count = test_set_count(unpulled->tests);
    if (count)
        project_note(project, "the team's results of %u %s are left out; `%s pull --all` fetches them", count,
                     text_plural(count, "test", "tests"), project->program);
}

bool project_end_reading(Project *project, GError **error)
{
    store_pause_reading(project->store);
    return history_check(project->history, error) && regex_overrun_check(error);
}

bool project_load_history(Project *project, GError **error)
{
    return project_load_history_from(project, store_open(project->paths.db, STORE_READ, error), error);
}

bool project_load_history_from(Project *project, Store *store, GError **error)
{
    store_free(project->store);
    project->store = store;
    History *history = project->store ? store_load(project->store, error) : NULL;
    if (!history)
        return false;
    history_free(project->history);
    project->history = history;
    if (!store_load_last_pull(store, &project->last_pull, error))
        return false;
    history_set_gap(history, project->last_pull.unread || project->last_pull.met_newer);
    project_place_runs(project);
    mark_runs_apply(history, project->registry);
    return true;
}

Store *project_open_store(Project *project, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(project->paths.db);
    g_autofree char *ignore = g_build_filename(folder, ".gitignore", NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        fail_at(error, folder, 0, "cannot make the history's folder: %s", g_strerror(errno));
        return NULL;
    }
    /* Another ingest may be writing the same file. */
    g_autoptr(GError) fault = NULL;
    if (project->paths.db_is_default && !g_file_test(ignore, G_FILE_TEST_EXISTS) &&
        !file_replace(ignore, "*\n", &fault) && !g_file_test(ignore, G_FILE_TEST_EXISTS)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    return store_open(project->paths.db, STORE_WRITE, error);
}
