#include "ops/query/list_preview.h"

#include "base/journaled_files.h"
#include "ops/starter/named_list.h"
#include "registry/load.h"

static bool open_starter(ListPreview *preview, ProjectOptions options, const char *registry, const char *list,
                         GError **error)
{
    g_autofree char *root = registry ? g_path_get_dirname(registry) : journal_find_top(".");
    g_autoptr(GPtrArray) named_lists = found_lists_new();
    if (list) {
        FoundList *found = named_list_describe(root, list, error);
        if (!found)
            return false;
        g_ptr_array_add(named_lists, found);
        preview->found = found;
    }
    g_autofree char *path = registry ? g_strdup(registry) : g_build_filename(root, REGISTRY_NAME, NULL);
    preview->starter =
        starter_new(path, (StarterOptions){.named_lists = named_lists, .leaves_out_marks = list != NULL});
    if (!list)
        starter_note_left_out(preview->starter, options.notes);
    options.registry_path = preview->starter->real_path;
    options.origin = starter_origin(preview->starter);
    preview->project = project_open(&options, error);
    return preview->project != NULL;
}

ListPreview *list_preview_open(ProjectOptions options, const char *list, GError **error)
{
    g_autoptr(ListPreview) preview = g_new0(ListPreview, 1);
    options.tells_each_warning = false;
    options.tells_no_warning = true;
    g_autofree char *registry = project_find_registry(options.registry_path, NULL);
    if (registry) {
        preview->project = project_open(&options, error);
        if (!preview->project)
            return NULL;
        if (list && !registry_find_file(preview->project->registry, list, NULL))
            g_clear_pointer(&preview->project, project_free);
    }
    if (!preview->project && !open_starter(preview, options, registry, list, error))
        return NULL;
    if (list)
        preview->file = registry_find_file(preview->project->registry, list, error);
    return !list || preview->file ? g_steal_pointer(&preview) : NULL;
}

static bool is_entry_of(const Entry *entry, const Account *account)
{
    return entry->source.description == account->description &&
           g_strcmp0(entry->source.format, account->format) == 0 &&
           g_str_equal(entry_list_path(entry), account->file);
}

static void find_entries(const Judgement *judgement, PreviewedList *list)
{
    for (guint i = 0; i < judgement->assessments->len; i++) {
        Assessment *assessment = judgement_at(judgement, i);
        if (!is_entry_of(assessment->entry, list->account))
            continue;
        g_ptr_array_add(list->assessments, assessment);
        if (assessment_tells_fit(assessment)) {
            list->fit.entries++;
            list->fit.matching += assessment->matches_a_test;
        }
    }
}

static void find_warnings(const Registry *registry, PreviewedList *list)
{
    g_autofree char *in_folder = g_strconcat(list->account->file, "/", NULL);
    for (guint i = 0; i < registry->warnings->len; i++) {
        Warning *warning = &g_array_index(registry->warnings, Warning, i);
        bool is_in_list =
            g_str_equal(warning->file, list->account->file) || g_str_has_prefix(warning->file, in_folder);
        if (warning->kind != WARNING_OTHER && is_in_list)
            g_ptr_array_add(list->warnings, warning);
    }
}

static void find_better_matching(const Project *project, PreviewedList *list)
{
    bool can_vary = list->account->description || g_str_equal(list->account->format, "lines");
    if (!can_vary || 2 * list->fit.matching >= list->fit.entries)
        return;
    MatchingTrial trial = better_matching_find(project, list->account);
    ListFit fit = {.entries = list->fit.entries, .matching = trial.matching};
    if (trial.matching >= 2 * list->fit.matching && !list_fit_is_poor(&fit))
        list->better = trial;
}

static void previewed_list_clear(void *data)
{
    PreviewedList *list = data;
    g_ptr_array_unref(list->assessments);
    g_ptr_array_unref(list->warnings);
}

static void note_other_warnings(Project *project)
{
    for (guint i = 0; i < project->registry->warnings->len; i++) {
        const Warning *warning = &g_array_index(project->registry->warnings, Warning, i);
        if (warning->kind == WARNING_OTHER)
            project_note(project, "%s:%u: %s", warning->file, warning->line, warning->message);
    }
}

void list_preview_judge(ListPreview *preview)
{
    Project *project = preview->project;
    const Registry *registry = project->registry;
    note_other_warnings(project);
    preview->judgement = judgement_new(registry, project->history);
    preview->knows_tests = history_run_count(project->history) > 0;
    preview->lists = g_array_new(FALSE, FALSE, sizeof(PreviewedList));
    g_array_set_clear_func(preview->lists, previewed_list_clear);
    for (guint i = 0; i < registry->accounts->len; i++) {
        const Account *account = &g_array_index(registry->accounts, Account, i);
        if (preview->file && !g_str_equal(account->file, preview->file))
            continue;
        if (!preview->file && account->is_source) {
            preview->source_files++;
            continue;
        }
        PreviewedList list = {
            .account = account, .assessments = g_ptr_array_new(), .warnings = g_ptr_array_new()};
        find_entries(preview->judgement, &list);
        find_warnings(registry, &list);
        if (preview->knows_tests)
            find_better_matching(project, &list);
        g_array_append_val(preview->lists, list);
    }
}

bool list_preview_is_wrong(const ListPreview *preview, const PreviewedList *list)
{
    return preview->knows_tests && list->account->description && list_fit_is_poor(&list->fit);
}

void list_preview_free(ListPreview *preview)
{
    g_clear_pointer(&preview->lists, g_array_unref);
    g_clear_pointer(&preview->judgement, judgement_free);
    g_clear_pointer(&preview->project, project_free);
    g_clear_pointer(&preview->starter, starter_free);
    g_free(preview);
}
