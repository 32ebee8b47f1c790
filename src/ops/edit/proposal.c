#include "ops/edit/proposal.h"

#include "base/file.h"
#include "base/folder_text.h"
#include "base/journaled_files.h"
#include "base/known_paths.h"
#include "base/order.h"
#include "import/import.h"
#include "model/edit/edit_check.h"
#include "registry/edit.h"
#include "registry/load.h"
#include "vcs/patch.h"

GPtrArray *edits_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)edit_free);
}

static void rewrite_clear(void *data)
{
    Rewrite *rewrite = data;
    g_free(rewrite->path);
    g_free(rewrite->before);
    g_free(rewrite->after);
}

static void add_rewrite(const Project *project, const char *path, const char *after, GArray *rewrites)
{
    Rewrite rewrite = {
        .path = g_strdup(path),
        .before = g_strdup(sources_read(project->sources, path, NULL)),
        .after = g_strdup(after),
        .is_folder = sources_is_folder(project->sources, path),
    };
    g_array_append_val(rewrites, rewrite);
}

/* It lends the strings of the one in the array. */
static Rewrite rewrite_at(const GArray *rewrites, guint index, bool undo)
{
    const Rewrite *stored = &g_array_index(rewrites, Rewrite, index);
    Rewrite rewrite = *stored;
    if (undo) {
        rewrite.before = stored->after;
        rewrite.after = stored->before;
    }
    return rewrite;
}

void rewrite_add_replacements(const Rewrite *rewrite, const char *path, GArray *replacements)
{
    if (rewrite->is_folder)
        folder_text_add_changes(path, rewrite->before, rewrite->after, replacements);
    else
        replacements_add(replacements,
                         &(Replacement){.path = path, .text = rewrite->after, .old_text = rewrite->before});
}

bool proposal_can_say(const Entry *entry, const Condition *when, void *project)
{
    return import_can_say(entry, sources_read(((Project *)project)->sources, entry_list_path(entry), NULL),
                          when);
}

/* Interned. A file may be included under several names, through links. */
static const char *real_path_of(const char *path)
{
    const char *real = known_real_path(path);
    return real ? real : g_intern_string(path);
}

/* Of the first `end` edits. `file` may be NULL, for all. */
static GPtrArray *not_refused(const GPtrArray *edits, guint end, const char *file)
{
    GPtrArray *some = g_ptr_array_new();
    const char *real_file = file ? real_path_of(file) : NULL;
    for (guint i = 0; i < end; i++) {
        Edit *edit = edits->pdata[i];
        if (!edit->refusal && (!file || edit->real_file == real_file))
            g_ptr_array_add(some, edit);
    }
    return some;
}

/* The project's sources as they would be, under each name of a rewritten file. */
static Sources *rewritten_sources(const Project *project, const GArray *rewrites)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rewrites->len; i++) {
        const Rewrite *rewrite = &g_array_index(rewrites, Rewrite, i);
        g_hash_table_insert(texts, (char *)real_path_of(rewrite->path), rewrite->after);
    }
    Sources *sources = sources_copy(project->sources);
    g_autofree const char **paths = sources_paths(project->sources);
    for (const char **path = paths; *path; path++) {
        const char *text = g_hash_table_lookup(texts, real_path_of(*path));
        if (text)
            sources_put(sources, *path, text);
    }
    return sources;
}

/* An edited entry is new to git, which must not make it look as if it covered other tests. */
static bool check_without_ages(Project *project, Registry *after, const GPtrArray *edits, GError **error)
{
    Lineage lineage = *history_lineage(project->history);
    Lineage ageless = lineage;
    ageless.had_entry = NULL;
    history_set_lineage(project->history, &ageless);
    bool ok = edits_check(project->registry, after, edits, project->history, error);
    history_set_lineage(project->history, &lineage);
    return ok;
}

static bool rewrite_file(Project *project, const GPtrArray *edits, const char *file, AnchorPolicy anchors,
                         GArray *rewrites, GError **error)
{
    g_autoptr(GPtrArray) own = not_refused(edits, edits->len, file);
    g_auto(Splices) splices = splices_new(sources_read(project->sources, file, NULL));
    if (!(((Edit *)own->pdata[0])->entry->source.format ? import_edit(own, &splices, error)
                                                        : registry_edit(file, own, anchors, &splices, error)))
        return false;
    g_autofree char *after = splices_apply(&splices);
    if (!g_str_equal(after, splices.text))
        add_rewrite(project, file, after, rewrites);
    return true;
}

static GArray *rewrite_and_check(Project *project, const GPtrArray *all, guint end, AnchorPolicy anchors,
                                 GError **error)
{
    g_autoptr(GArray) rewrites = g_array_new(FALSE, FALSE, sizeof(Rewrite));
    g_array_set_clear_func(rewrites, rewrite_clear);
    g_autoptr(GPtrArray) edits = not_refused(all, end, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        if (g_hash_table_add(files, (char *)edit->real_file) &&
            !rewrite_file(project, edits, entry_list_path(edit->entry), anchors, rewrites, error))
            return NULL;
    }
    g_autoptr(GPtrArray) made = not_refused(all, end, NULL);
    if (!made->len && !rewrites->len)
        return g_steal_pointer(&rewrites);
    g_autoptr(Sources) sources = rewritten_sources(project, rewrites);
    g_autoptr(Registry) after = registry_load(project->paths.registry, sources, importer_get(), error);
    if (!after)
        g_prefix_error(error, "the edited file would not load: ");
    return after && check_without_ages(project, after, made, error) ? g_steal_pointer(&rewrites) : NULL;
}

static bool may_move_anchors(Project *project, const GPtrArray *edits, guint end)
{
    for (guint i = 0; i < end; i++) {
        const Entry *entry = ((Edit *)edits->pdata[i])->entry;
        if (!entry->source.format && strchr(sources_read(project->sources, entry->source.file, NULL), '&'))
            return true;
    }
    return false;
}

/* Tries the first `end` edits. Anchors stay where they are unless that changes another entry. */
static GArray *try_edits(Project *project, const GPtrArray *edits, guint end, GError **error)
{
    g_autoptr(GError) fault = NULL;
    GArray *rewrites = rewrite_and_check(project, edits, end, ANCHORS_STAY, &fault);
    if (!rewrites && may_move_anchors(project, edits, end))
        return rewrite_and_check(project, edits, end, ANCHORS_MOVE, error);
    if (!rewrites)
        g_propagate_error(error, g_steal_pointer(&fault));
    return rewrites;
}

bool edits_share_place(const Edit *a, const Edit *b)
{
    return a->kind != EDIT_ADD && a->real_file == b->real_file &&
           a->entry->source.offset == b->entry->source.offset;
}

/* Edits of entries that are written in one place stay together. Gives `end` if that is all of them. */
static guint find_middle(const GPtrArray *edits, guint from, guint end)
{
    guint middle = end;
    for (guint i = from + 1; i < end && (middle == end || i <= (from + end) / 2); i++)
        middle = edits_share_place(edits->pdata[i - 1], edits->pdata[i]) ? middle : i;
    return middle;
}

/* The edits before `from` are good together. Finds those up to `end` that are not, by halves. */
static GArray *sift(Project *project, const GPtrArray *edits, guint from, guint end)
{
    g_autoptr(GError) fault = NULL;
    GArray *rewrites = try_edits(project, edits, end, &fault);
    if (rewrites)
        return rewrites;
    guint middle = find_middle(edits, from, end);
    if (middle < end) {
        g_autoptr(GArray) half = sift(project, edits, from, middle);
        return sift(project, edits, middle, end);
    }
    for (guint i = from; i < end; i++)
        edit_refuse(edits->pdata[i], "%s", fault->message);
    return try_edits(project, edits, end, NULL);
}

static int compare_places(const void *a, const void *b)
{
    const Edit *x = *(Edit *const *)a;
    const Edit *y = *(Edit *const *)b;
    if (x->real_file != y->real_file)
        return strcmp(x->real_file, y->real_file);
    return order_numbers((gint64)x->entry->source.offset, (gint64)y->entry->source.offset);
}

static FileMode mode_of_member(const char *folder, const char *shown_path)
{
    g_autofree char *name = g_path_get_basename(shown_path);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? MODE_PROGRAM : MODE_FILE;
}

static bool append_patch(Project *project, const Rewrite *rewrite, GString *patch, GError **error)
{
    g_autofree char *path = project_path_from_top(project, rewrite->path);
    g_autoptr(GArray) files = replacements_new();
    rewrite_add_replacements(rewrite, path, files);
    for (guint i = 0; i < files->len; i++) {
        const Replacement *file = &g_array_index(files, Replacement, i);
        if (!file->old_text)
            patch_append_creation(patch, file->path, file->text);
        else if (!file->text)
            patch_append_deletion(patch, file->path, mode_of_member(rewrite->path, file->path),
                                  file->old_text);
        else if (!patch_append(patch, file->path, file->old_text, file->text, error))
            return false;
    }
    return true;
}

char *rewrites_patch(Project *project, const GArray *rewrites, bool undo, GError **error)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    for (guint i = 0; i < rewrites->len; i++) {
        Rewrite rewrite = rewrite_at(rewrites, i, undo);
        if (!append_patch(project, &rewrite, patch, error))
            return NULL;
    }
    return g_strdup(patch->str);
}

Proposal *proposal_new(Project *project, GPtrArray *edits, GError **error)
{
    for (guint i = 0; i < edits->len; i++) {
        Edit *edit = edits->pdata[i];
        edit->real_file = real_path_of(entry_list_path(edit->entry));
    }
    g_ptr_array_sort(edits, compare_places);
    g_autoptr(Proposal) proposal = g_new0(Proposal, 1);
    proposal->edits = edits;
    return proposal_update(project, proposal, error) ? g_steal_pointer(&proposal) : NULL;
}

bool proposal_update(Project *project, Proposal *proposal, GError **error)
{
    const GPtrArray *edits = proposal->edits;
    g_autoptr(GPtrArray) before = not_refused(edits, edits->len, NULL);
    if (proposal->patch && before->len == proposal->made)
        return true;
    g_clear_pointer(&proposal->rewrites, g_array_unref);
    g_clear_pointer(&proposal->patch, g_free);
    proposal->rewrites = sift(project, edits, 0, edits->len);
    if (!facet_rules_check(project->registry->rules, error))
        return false;
    if (!proposal->rewrites)
        proposal->rewrites = try_edits(project, edits, edits->len, error);
    if (!proposal->rewrites || !project_end_reading(project, error))
        return false;
    g_autoptr(GPtrArray) made = not_refused(edits, edits->len, NULL);
    proposal->made = made->len;
    proposal->patch = rewrites_patch(project, proposal->rewrites, false, error);
    return proposal->patch != NULL;
}

GArray *rewrites_of_edits(Project *project, const GPtrArray *edits, GError **error)
{
    return try_edits(project, edits, edits->len, error);
}

Registry *proposal_load_with(Project *project, const char *path, const char *text, GError **error)
{
    g_autoptr(GArray) rewrites = g_array_new(FALSE, FALSE, sizeof(Rewrite));
    g_array_append_vals(rewrites, &(Rewrite){.path = (char *)path, .after = (char *)text}, 1);
    g_autoptr(Sources) sources = rewritten_sources(project, rewrites);
    return registry_load(project->paths.registry, sources, importer_get(), error);
}

Proposal *proposal_of_text(Project *project, GPtrArray *edits, const char *path, const char *text,
                           GError **error)
{
    g_autoptr(GPtrArray) made = not_refused(edits, edits->len, NULL);
    g_autoptr(Proposal) proposal = g_new(Proposal, 1);
    *proposal =
        (Proposal){.edits = edits, .made = made->len, .rewrites = g_array_new(FALSE, FALSE, sizeof(Rewrite))};
    g_array_set_clear_func(proposal->rewrites, rewrite_clear);
    if (made->len)
        add_rewrite(project, path, text, proposal->rewrites);
    if (!project_end_reading(project, error))
        return NULL;
    proposal->patch = rewrites_patch(project, proposal->rewrites, false, error);
    return proposal->patch ? g_steal_pointer(&proposal) : NULL;
}

void proposal_free(Proposal *proposal)
{
    g_ptr_array_unref(proposal->edits);
    g_clear_pointer(&proposal->rewrites, g_array_unref);
    g_free(proposal->patch);
    g_free(proposal);
}

static GArray *list_replacements(const GArray *rewrites, bool undo)
{
    GArray *replacements = replacements_new();
    for (guint i = 0; i < rewrites->len; i++) {
        Rewrite rewrite = rewrite_at(rewrites, i, undo);
        rewrite_add_replacements(&rewrite, rewrite.path, replacements);
    }
    return replacements;
}

static bool is_current(const Replacement *file, GError **error)
{
    bool is_same = false;
    if (replacement_keeps_file(file)) {
        g_autofree char *now = journaled_read_text(file->path, error);
        if (!now)
            return false;
        is_same = g_str_equal(now, file->old_text);
    } else {
        is_same = file_has_text(file->path, file->old_text);
    }
    return is_same ||
           fail_at(error, file->path, 0, "it has changed since it was read, so nothing is written");
}

bool rewrites_are_current(const GArray *rewrites, bool undo, GError **error)
{
    g_autoptr(GArray) files = list_replacements(rewrites, undo);
    for (guint i = 0; i < files->len; i++)
        if (!is_current(&g_array_index(files, Replacement, i), error))
            return false;
    return true;
}

bool rewrites_apply(const GArray *rewrites, bool undo, GError **error)
{
    g_autoptr(GArray) files = list_replacements(rewrites, undo);
    return journaled_replace((Replacement *)files->data, files->len, error);
}
