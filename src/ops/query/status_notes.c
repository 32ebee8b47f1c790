#include "ops/query/status_notes.h"

#include "base/order.h"
#include "base/text.h"
#include "model/judge/absent_facets.h"
#include "ops/ingest/given_files.h"

enum { MOST_NEAR_MISSES = 3 };

static void note_runs_without_credit(Project *project)
{
    guint counts[CREDIT_COUNT] = {0};
    const char *lacking = NULL;
    for (guint i = 0; i < history_run_count(project->history); i++) {
        const Run *run = history_run(project->history, i);
        counts[run->standing.credit]++;
        if (run->standing.credit == CREDIT_UNPLACED && run->code.commit)
            lacking = run->code.commit;
    }
    guint count = counts[CREDIT_OTHER_BRANCH];
    if (count)
        project_note(project, "%u %s not count: made on a commit or branch that HEAD does not contain", count,
                     text_plural(count, "run does", "runs do"));
    count = counts[CREDIT_UNPLACED];
    if (count && lacking && project_vcs(project))
        project_note(
            project,
            "the passes of %u %s do not count: this clone cannot show that HEAD contains commit %.12s; "
            "`git fetch%s` may bring it",
            count, text_plural(count, "run", "runs"), lacking,
            vcs_is_shallow(project_vcs(project)) ? " --unshallow" : "");
    else if (count)
        project_note(project,
                     "the passes of %u %s do not count: made on neither the current nor the default branch",
                     count, text_plural(count, "run", "runs"));
    count = counts[CREDIT_CHANGES_GONE];
    if (count)
        project_note(
            project,
            "the passes of %u %s do not count: made on uncommitted changes that are not known to be here now",
            count, text_plural(count, "run", "runs"));
    if (counts[CREDIT_GIT_UNREADABLE])
        project_note(project, "no run proves anything while the repository cannot be read: %s",
                     vcs_fault(project_vcs(project)));
}

static void note_unlisted_configs(Project *project)
{
    GPtrArray *listed = project->registry->configs;
    guint count = 0;
    const char *config = NULL;
    for (guint i = 0; listed->len && i < history_run_count(project->history); i++) {
        const Run *run = history_run(project->history, i);
        if (!run_is_foreign(run) && !g_ptr_array_find(listed, run->config, NULL)) {
            count++;
            config = run->config;
        }
    }
    if (count)
        project_note(project, "%u %s not count: the registry's configs do not list '%s'", count,
                     text_plural(count, "run does", "runs do"), config);
}

static bool is_held_back_by_tag(const Assessment *assessment, const char *key)
{
    if (assessment->lacks_census && facets_get(assessment->lacks_census->tags, key))
        return true;
    for (guint i = 0; assessment->passing && i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (!cell_is_proven(cell) && facets_get(cell->environment->tags, key))
            return true;
    }
    return false;
}

static void suggest_label(Project *project, const Judgement *judgement)
{
    const char *key = environments_unrepeated_tag(judgement->index->environments);
    for (guint i = 0; key && i < judgement->assessments->len; i++) {
        if (is_held_back_by_tag(judgement_at(judgement, i), key)) {
            project_note(
                project,
                "the tag '%s' never repeats, so each run is an environment of its own; if it does not "
                "change what tests do, add `policy: {labels: [%s]}` to the registry",
                key, key);
            return;
        }
    }
}

static void note_absent_keys(Project *project, const Judgement *judgement)
{
    g_auto(AbsentFacets) absent = absent_facets_sort(judgement);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    const Assessment *first = NULL;
    for (guint i = 0; i < absent.mistaken->len; i++) {
        const Assessment *assessment = absent.mistaken->pdata[i];
        if (verdict_is_stale(assessment->verdict))
            continue;
        g_hash_table_add(keys, (char *)assessment->absent_key);
        if (!first)
            first = assessment;
    }
    if (!first)
        return;
    guint more = g_hash_table_size(keys) - 1;
    g_autofree char *rest = NULL;
    if (more)
        rest = g_strdup_printf("; `%s lint` lists %u more", project->program, more);
    project_note(
        project,
        "%s:%u: no test has the facet '%s'; it can come from --tag, a rule, a catalog or a property%s",
        first->entry->source.file, first->entry->source.line, first->absent_key, text_or(rest, ""));
}

static void note_near_misses(Project *project, const Judgement *judgement)
{
    guint count = 0;
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        if (!assessment->is_near_miss)
            continue;
        count++;
        if (count <= MOST_NEAR_MISSES)
            project_note(project, "%s:%u: %s", assessment->entry->source.file, assessment->entry->source.line,
                         assessment->why);
    }
    if (count > MOST_NEAR_MISSES)
        project_note(project, "%u more entries miss a test narrowly; `status --verdict untested` lists them",
                     count - MOST_NEAR_MISSES);
}

static void note_misdescribed_lists(Project *project, const Judgement *judgement)
{
    GHashTable *fits = judgement->list_fits;
    g_autoptr(GHashTable) noted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        const ListFit *fit = assessment->is_misdescribed ? list_fits_find(fits, assessment->entry) : NULL;
        if (!fit || !g_hash_table_add(noted, (ListFit *)fit))
            continue;
        g_autofree char *path = text_shell_word(fit->path);
        project_note(
            project,
            "%s:%u: the description of %s looks wrong, as %u of its %u entries %s a known test, so none is "
            "dead; `%s import %s` shows what it reads",
            fit->description->file, fit->description->line, fit->path, fit->matching, fit->entries,
            text_plural(fit->matching, "matches", "match"), project->program, path);
    }
}

static void note_pull_need(Project *project, const Judgement *judgement, PullNeed need, const char *command)
{
    guint count = 0;
    for (guint i = 0; i < judgement->assessments->len; i++)
        count += judgement_at(judgement, i)->pull_need == need;
    if (count)
        project_note(project,
                     "%u %s cannot be judged without results that are not here; `%s %s` fetches them", count,
                     text_plural(count, "entry", "entries"), project->program, command);
}

void status_note_set_up(Project *project, const Judgement *judgement)
{
    if (history_has_gap(project->history))
        project_note(project,
                     "no entry is stale while the remote has runs that cannot be read; `%s pull` says why",
                     project->program);
    note_runs_without_credit(project);
    note_unlisted_configs(project);
    suggest_label(project, judgement);
    note_absent_keys(project, judgement);
    note_near_misses(project, judgement);
    note_misdescribed_lists(project, judgement);
    note_pull_need(project, judgement, NEEDS_PULL, "pull");
    note_pull_need(project, judgement, NEEDS_PULL_OF_ALL, "pull --all");
}

static int compare_recency(const void *a, const void *b)
{
    return order_numbers((*(Environment *const *)b)->heard_at, (*(Environment *const *)a)->heard_at);
}

/* Those in that state, newest first; NULL if there are none. */
static char *list_environments(const Judgement *judgement, EnvironmentState state)
{
    const GPtrArray *all = environments_all(judgement->index->environments);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)all, NULL, NULL);
    g_ptr_array_sort(sorted, compare_recency);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sorted->len; i++) {
        const Environment *environment = sorted->pdata[i];
        if (environment->state != state)
            continue;
        const char *successor = environment->successor ? environment->successor->name : NULL;
        g_ptr_array_add(names, g_strjoin(" → ", environment->name, successor, NULL));
    }
    return names->len ? list_some_names(names) : NULL;
}

GPtrArray *status_describe_ended(const Judgement *judgement)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    guint days = judgement->index->registry->policy.max_age_days;
    g_autofree char *upgraded = list_environments(judgement, ENVIRONMENT_UPGRADED);
    g_autofree char *unsupported = list_environments(judgement, ENVIRONMENT_UNSUPPORTED);
    g_autofree char *retired = list_environments(judgement, ENVIRONMENT_RETIRED);
    g_autofree char *dormant = list_environments(judgement, ENVIRONMENT_DORMANT);
    g_autofree char *elsewhere = list_environments(judgement, ENVIRONMENT_ELSEWHERE);
    if (elsewhere)
        g_ptr_array_add(lines,
                        g_strdup_printf("Not judged, as it has run only on other branches: %s.", elsewhere));
    if (upgraded)
        g_ptr_array_add(
            lines, g_strdup_printf("Taken for an upgrade: %s. If an older version still matters, put it in "
                                   "policy.supported.",
                                   upgraded));
    if (unsupported)
        g_ptr_array_add(lines,
                        g_strdup_printf("Not judged, as policy.supported excludes it: %s.", unsupported));
    if (retired)
        g_ptr_array_add(
            lines, g_strdup_printf("Taken for retired, after %u days without a run: %s.", days, retired));
    if (dormant)
        g_ptr_array_add(lines,
                        g_strdup_printf("Silent for %u days but still supported, so its failures stand: %s.",
                                        days, dormant));
    return lines;
}
