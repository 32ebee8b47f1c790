#include "ops/query/status.h"

#include "base/text.h"
#include "ops/ingest/placement.h"
#include "ops/query/entry_lookup.h"
#include "ops/query/status_notes.h"

#include <errno.h>
#include <sys/stat.h>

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

static guint count_hidden_tests(const GPtrArray *assessments)
{
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < assessments->len; i++) {
        const Assessment *assessment = assessments->pdata[i];
        if (assessment->entry->expect != EXPECT_SKIP && assessment->entry->expect != EXPECT_XFAIL)
            continue;
        for (guint j = 0; j < assessment->cells->len; j++)
            if (assessment_cell(assessment, j)->state == CELL_PASSING)
                g_hash_table_add(tests, GUINT_TO_POINTER(assessment_cell(assessment, j)->test));
    }
    return g_hash_table_size(tests);
}

static GPtrArray *rank_entries(const Judgement *judgement, const GPtrArray *entries)
{
    GPtrArray *ranked = g_ptr_array_sized_new(entries->len);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(ranked, judgement_at(judgement, ((Entry *)entries->pdata[i])->index));
    g_ptr_array_sort(ranked, compare_usefulness);
    return ranked;
}

StatusTally status_tally(const Judgement *judgement, const GPtrArray *entries)
{
    StatusTally tally = {.hidden_tests = judgement->hidden_tests};
    if (entries) {
        tally.ranked = rank_entries(judgement, entries);
        tally.hidden_tests = count_hidden_tests(tally.ranked);
    } else {
        tally.ranked = status_ranked(judgement);
    }
    for (guint i = 0; i < tally.ranked->len; i++) {
        Verdict verdict = ((Assessment *)tally.ranked->pdata[i])->verdict;
        tally.counts[verdict]++;
        tally.stale += verdict_is_stale(verdict);
    }
    return tally;
}

void status_tally_clear(StatusTally *tally)
{
    g_clear_pointer(&tally->ranked, g_ptr_array_unref);
}

/* A file that cannot be reached counts, so that reading it tells why. */
static bool is_file(const char *argument)
{
    struct stat status;
    if (g_str_equal(argument, "-") || lstat(argument, &status) == 0)
        return true;
    return errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG;
}

static bool check_means_entry(const Registry *registry, const char *argument, GError **error)
{
    g_autoptr(GPtrArray) candidates = entry_lookup_candidates(registry, argument);
    if (candidates->len)
        return true;
    const char *nearest = entry_lookup_nearest(registry, argument);
    if (nearest)
        return fail_at(error, argument, 0, "%s, and no such entry; did you mean '%s'?", g_strerror(ENOENT),
                       nearest);
    return fail_at(error, argument, 0, "%s, and no such entry", g_strerror(ENOENT));
}

bool status_sort_arguments(const Project *project, const char *const *arguments, GPtrArray *files,
                           GPtrArray *ids, GError **error)
{
    for (; *arguments; arguments++) {
        if (is_file(*arguments))
            g_ptr_array_add(files, (char *)*arguments);
        else if (check_means_entry(project->registry, *arguments, error))
            g_ptr_array_add(ids, (char *)*arguments);
        else
            return false;
    }
    g_ptr_array_add(files, NULL);
    g_ptr_array_add(ids, NULL);
    return true;
}
