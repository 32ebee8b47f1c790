#include "ops/query/status.h"

#include "base/text.h"

bool status_load(Project *project, const char *const *paths, const RunOptions *options,
                 const Progress *progress, GError **error)
{
    if (!project_load_history(project, error))
        return false;
    if (!*paths)
        return true;
    g_autoptr(GivenFiles) given_files = given_files_read(project, paths, options, progress, error);
    return given_files && given_files_stamp(given_files, error) &&
           given_files_join_history(given_files, error);
}

static void note_left_out_runs(Project *project, const Judgement *judgement)
{
    guint foreign = 0, unlisted = 0;
    const char *config = NULL;
    for (guint i = 0; i < project->history->runs->len; i++) {
        const Run *run = history_run(project->history, i);
        foreign += run->foreign;
        if (!run->foreign && !g_ptr_array_find(judgement->configs, run->config, NULL)) {
            unlisted++;
            config = run->config;
        }
    }
    if (foreign)
        project_note(project, "%u %s not count: made on a commit or branch that HEAD does not contain",
                     foreign, text_plural(foreign, "run does", "runs do"));
    if (unlisted)
        project_note(project, "%u %s not count: the registry's configs do not list '%s'", unlisted,
                     text_plural(unlisted, "run does", "runs do"), config);
}

static void note_absent_keys(Project *project, const Judgement *judgement)
{
    g_autoptr(GHashTable) noted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        if (assessment->absent_key && !verdict_is_stale(assessment->verdict) &&
            g_hash_table_add(noted, (char *)assessment->absent_key))
            project_note(
                project,
                "%s:%u: no test has the facet '%s'; it can come from --tag, a rule, a catalog or a property",
                assessment->entry->source.file, assessment->entry->source.line, assessment->absent_key);
    }
}

Judgement *status_judge(Project *project)
{
    Judgement *judgement = judgement_new(project->registry, project->history);
    note_left_out_runs(project, judgement);
    note_absent_keys(project, judgement);
    return judgement;
}

static int compare_usefulness(const void *a, const void *b)
{
    const Assessment *x = *(Assessment *const *)a, *y = *(Assessment *const *)b;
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
