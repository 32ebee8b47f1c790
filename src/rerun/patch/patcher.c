#include "rerun/patch/patcher.h"

#include "base/folder_text.h"
#include "base/journaled_files.h"
#include "base/platform.h"
#include "base/text.h"
#include "rerun/patch/build.h"
#include "rerun/patch/list_copies.h"

#include <errno.h>

/* What the programs were built from: the paths and texts of the files that were patched in place. */
#define BUILT_FROM_REAL_FILES ""
#define BUILT_IN_PART "?"

struct Patcher {
    RunnerSetup *setup;
    GPtrArray *notes;
    Journal *journal;
    JournalAccess access;
    GHashTable *unserved;     /* the interned paths of Python files that have to be patched in place */
    GHashTable *sought_names; /* those of which `namesakes` has all files */
    GPtrArray *namesakes;
    char *built_from;          /* NULL before the first build */
    GHashTable *read_by_build; /* real paths; they also count for a later patch that needs no new build */

    RunPatch *applied;
    ReadWatch *watch;
    GHashTable *unwatched; /* the namesakes that it cannot watch, each with the cause */
};

static bool take_turn(Patcher *patcher, JournalAccess access, GError **error)
{
    g_clear_pointer(&patcher->journal, journal_free);
    const char *folder = patcher->setup->build_folder;
    patcher->access = access;
    if (access == JOURNAL_WAIT)
        patcher->journal = journal_open(folder, JOURNAL_REFUSE, patcher->notes, NULL);
    if (access == JOURNAL_WAIT && !patcher->journal)
        runner_setup_show(patcher->setup, &(TestProgress){.stage = STAGE_WAITING});
    if (!patcher->journal)
        patcher->journal = journal_open(folder, access, patcher->notes, error);
    return patcher->journal != NULL;
}

Patcher *patcher_new(RunnerSetup *setup, JournalAccess access, GPtrArray *notes, GError **error)
{
    Patcher *patcher = g_new0(Patcher, 1);
    patcher->setup = setup;
    patcher->notes = notes;
    patcher->unserved = g_hash_table_new(NULL, NULL);
    patcher->sought_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    patcher->namesakes = g_ptr_array_new();
    patcher->read_by_build = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    patcher->unwatched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!take_turn(patcher, access, error))
        g_clear_pointer(&patcher, patcher_free);
    return patcher;
}

void patcher_free(Patcher *patcher)
{
    g_clear_pointer(&patcher->watch, read_watch_free);
    g_clear_pointer(&patcher->journal, journal_free);
    g_hash_table_unref(patcher->unserved);
    g_hash_table_unref(patcher->sought_names);
    g_ptr_array_unref(patcher->namesakes);
    g_hash_table_unref(patcher->read_by_build);
    g_hash_table_unref(patcher->unwatched);
    g_free(patcher->built_from);
    g_free(patcher);
}

static StandInWay choose_way(const Patcher *patcher, const PatchedFile *file)
{
    const VerifySettings *settings = patcher->setup->settings;
    if (file->is_registry || settings->runner == RUNNER_REFERENCE)
        return STAND_IN_TOLD;
    bool is_imported = runner_of(settings)->has_plugin && !file->is_folder &&
                       g_str_has_suffix(file->path, ".py") &&
                       !g_hash_table_contains(patcher->unserved, file->path);
    /* A build may copy or install the file, and reads it from the disk. */
    return is_imported && !settings->build->len ? STAND_IN_SERVED : STAND_IN_IN_PLACE;
}

static bool write_stand_ins(const Patcher *patcher, RunPatch *patch, GError **error)
{
    g_autoptr(GArray) stand_ins = g_array_new(FALSE, FALSE, sizeof(StandIn));
    for (guint i = 0; i < patch->files->len; i++) {
        PatchedFile *file = patch->files->pdata[i];
        file->way = choose_way(patcher, file);
        /* A lifted run ignores the entries, but learns from their conditions which tags to record. */
        const char *told_text = patch->mode == MASKS_LIFTED ? file->real_text : file->text;
        StandIn stand_in = {.path = file->path, .text = file->text, .told_text = told_text, .way = file->way};
        g_array_append_val(stand_ins, stand_in);
    }
    patch->folder = scratch_new(error);
    return patch->folder && stand_ins_write(patch->folder, stand_ins, error);
}

static GArray *list_replacements(const RunPatch *patch)
{
    GArray *replacements = replacements_new();
    for (guint i = 0; i < patch->files->len && !patch->is_void; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        if (file->way != STAND_IN_IN_PLACE)
            continue;
        if (file->is_folder)
            folder_text_add_changes(file->path, file->real_text, file->text, replacements);
        else
            replacements_add(
                replacements,
                &(Replacement){.path = file->path, .text = file->text, .old_text = file->real_text});
    }
    return replacements;
}

/* Where no file can be written, the runner's own switches may still lift the entries. */
static bool patch_in_place(Patcher *patcher, RunPatch *patch, GArray *replacements, GError **error)
{
    bool needs_turn = replacements->len || patcher->setup->settings->build->len;
    if (needs_turn && patcher->access == JOURNAL_SHARE && !take_turn(patcher, JOURNAL_WAIT, error))
        return false;
    g_autoptr(GError) fault = NULL;
    if (journal_patch(patcher->journal, (Replacement *)replacements->data, replacements->len, &fault))
        return true;
    if (patch->mode != MASKS_LIFTED)
        return fail(error, "%s", fault->message);
    g_ptr_array_add(patcher->notes, g_strdup_printf("no list is lifted by patch: %s", fault->message));
    patch->is_void = true;
    g_array_set_size(replacements, 0);
    return true;
}

/* Under the plugin, Python tells which files it opens, wherever they are. */
static void find_namesakes(Patcher *patcher, const RunPatch *patch)
{
    bool has_new_name = false;
    for (guint i = 0; i < patch->files->len && !patch->is_void; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        if (file->way == STAND_IN_IN_PLACE)
            has_new_name |= g_hash_table_add(patcher->sought_names, g_path_get_basename(file->path));
    }
    if (!has_new_name || runner_of(patcher->setup->settings)->has_plugin)
        return;
    g_autofree char *top = journal_find_top(patcher->setup->build_folder);
    g_ptr_array_unref(patcher->namesakes);
    patcher->namesakes = list_copies_find(top, patcher->sought_names);
}

static void start_watching(Patcher *patcher, const RunPatch *patch)
{
    patcher->watch = read_watch_new();
    g_hash_table_remove_all(patcher->unwatched);
    for (guint i = 0; i < patcher->namesakes->len; i++) {
        const char *path = patcher->namesakes->pdata[i];
        if (read_watch_add(patcher->watch, path))
            continue;
        const char *cause = g_strerror(errno);
        g_hash_table_insert(patcher->unwatched, g_strdup(path), (char *)cause);
    }
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        /* pytest lists every folder to find tests, and only Python can tell that from a harness. */
        bool is_told = file->is_folder && runner_of(patcher->setup->settings)->has_plugin;
        if (file->way == STAND_IN_IN_PLACE && !is_told)
            read_watch_add(patcher->watch, file->real_path);
    }
}

static bool build_from(Patcher *patcher, const char *sources, GError **error)
{
    if (!patcher->setup->settings->build->len || g_strcmp0(patcher->built_from, sources) == 0)
        return true;
    bool is_built;
    bool ok = build_run(patcher->setup, patcher->notes, &is_built, error);
    g_hash_table_remove_all(patcher->read_by_build);
    if (patcher->watch)
        read_watch_collect(patcher->watch, patcher->read_by_build);
    g_free(patcher->built_from);
    patcher->built_from = g_strdup(is_built ? sources : BUILT_IN_PART);
    return ok;
}

static bool build_patched(Patcher *patcher, const GArray *replacements, GError **error)
{
    g_autoptr(GString) sources = g_string_new(BUILT_FROM_REAL_FILES);
    for (guint i = 0; i < replacements->len; i++) {
        const Replacement *file = &g_array_index(replacements, Replacement, i);
        if (file->text)
            g_string_append_printf(sources, "%s\n%zu\n%s", file->path, strlen(file->text), file->text);
        else
            g_string_append_printf(sources, "%s\ndeleted\n", file->path);
    }
    return build_from(patcher, sources->str, error);
}

static bool has_python_file(const GArray *replacements)
{
    for (guint i = 0; i < replacements->len; i++)
        if (g_str_has_suffix(g_array_index(replacements, Replacement, i).path, ".py"))
            return true;
    return false;
}

bool patcher_apply(Patcher *patcher, RunPatch *patch, GError **error)
{
    if (!patch->folder && !write_stand_ins(patcher, patch, error))
        return false;
    g_autoptr(GArray) replacements = list_replacements(patch);
    if (!patch_in_place(patcher, patch, replacements, error))
        return false;
    patcher->applied = patch;
    patcher->setup->is_lifted = patch->mode == MASKS_LIFTED;
    patcher->setup->stand_ins = patch->folder->path;
    patcher->setup->has_python_in_place = has_python_file(replacements);
    find_namesakes(patcher, patch);
    start_watching(patcher, patch);
    return build_patched(patcher, replacements, error);
}

static void add_copy(void *path, void *value G_GNUC_UNUSED, void *paths)
{
    g_hash_table_add(paths, g_strdup(path));
}

bool patcher_restore(Patcher *patcher, GError **error)
{
    RunPatch *patch = g_steal_pointer(&patcher->applied);
    if (!patch)
        return true;
    g_autoptr(GHashTable) read_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    read_watch_collect(patcher->watch, read_paths);
    g_hash_table_foreach(patcher->read_by_build, add_copy, read_paths);
    g_clear_pointer(&patcher->watch, read_watch_free);
    stand_ins_read_log(patch->folder, read_paths);
    patcher->setup->stand_ins = NULL;
    if (!journal_restore(patcher->journal, error) ||
        !run_patch_note_reading(patch, read_paths, patcher->unwatched, error))
        return false;
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        patcher->setup->reads_plain_lists |= file->is_plain_list && file->was_read;
    }
    return true;
}

bool patcher_stop_serving_unread(Patcher *patcher, RunPatch *patch)
{
    bool has_unread = false;
    for (guint i = 0; i < patch->files->len && !patch->is_void; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        if (file->way == STAND_IN_SERVED && file->is_needed && !file->was_read) {
            g_hash_table_add(patcher->unserved, (char *)file->path);
            has_unread = true;
        }
    }
    if (has_unread)
        g_clear_pointer(&patch->folder, scratch_free);
    return has_unread;
}

void patcher_finish(Patcher *patcher)
{
    if (!patcher->built_from)
        return;
    patcher->setup->deadline = 0;
    /* A fault that came before is told already, with the build's output. */
    guint note_count = patcher->notes->len;
    if (!children_stop_signal())
        build_from(patcher, BUILT_FROM_REAL_FILES, NULL);
    g_ptr_array_set_size(patcher->notes, (int)note_count);
    if (g_str_equal(patcher->built_from, BUILT_FROM_REAL_FILES))
        return;
    g_autofree char *command = text_shell_command(patcher->setup->settings->build);
    g_ptr_array_add(
        patcher->notes,
        g_strdup_printf("the lists are as they were, but not yet built again; run `%s`", command));
}
