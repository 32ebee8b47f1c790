#include "ops/query/status.h"

#include "base/text.h"
#include "ops/ingest/placement.h"
#include "ops/query/status_notes.h"

bool status_load(Project *project, const char *const *paths, const RunOptions *options,
                 const Progress *progress, GError **error)
{
    if (!project_load_history(project, error))
        return false;
    if (!*paths)
        return true;
    FileRequest request = {.paths = paths, .options = options, .progress = progress};
    g_autoptr(GivenFiles) given_files = given_files_read(project, &request, error);
    return given_files && given_files_stamp(given_files, error) &&
           given_files_join_history(given_files, error);
}

Judgement *status_judge(Project *project)
{
    Judgement *judgement = judgement_new(project->registry, project->history);
    status_note_set_up(project, judgement);
    return judgement;
}

static int compare_usefulness(const void *a, const void *b)
{
    const Assessment *x = *(Assessment *const *)a;
    const Assessment *y = *(Assessment *const *)b;
    return (int)x->verdict - (int)y->verdict;
}

GPtrArray *status_ranked(const Judgement *judgement)
{
    GPtrArray *ranked = g_ptr_array_sized_new(judgement->assessments->len);
    for (guint i = 0; i < judgement->assessments->len; i++)
        g_ptr_array_add(ranked, judgement_at(judgement, i));
    g_ptr_array_sort(ranked, compare_usefulness);
    return ranked;
}

const Entry *status_find_entry(const Project *project, const char *id, GError **error)
{
    const Entry *entry = registry_find(project->registry, id);
    if (!entry) {
        g_autofree const char **ids =
            (const char **)g_hash_table_get_keys_as_array(project->registry->by_id, NULL);
        fail_unknown(error, "entry", id, ids);
    }
    return entry;
}
