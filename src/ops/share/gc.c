#include "ops/share/gc.h"

#include "model/judge/trim.h"
#include "ops/query/trend.h"

/* A trimmed run keeps its place in the trend by its counts, and has no more use for its entries. */
static void keep_counts(const GPtrArray *trimmed, const Trend *trend)
{
    g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < trend->points->len; i++)
        g_hash_table_insert(points, (Run *)trend_point(trend, i)->run, (TrendPoint *)trend_point(trend, i));
    for (guint i = 0; i < trimmed->len; i++) {
        Run *run = trimmed->pdata[i];
        const TrendPoint *point = g_hash_table_lookup(points, run);
        if (point)
            run->extent.before_trim = point->counts;
        g_clear_pointer(&run->code.masks, g_bytes_unref);
    }
}

GPtrArray *gc_choose(Project *project, guint keep, Collected *collected, GError **error)
{
    History *history = project->history;
    guint runs = history_run_count(history);
    guint64 dropped;
    /* The verdicts that must hold are those that come back when the gap closes. */
    history_set_gap(history, false);
    g_autoptr(Trend) trend = trend_new(project);
    g_autoptr(GPtrArray) changed = history_trim(history, project->registry, keep, &dropped);
    keep_counts(changed, trend);
    if (!facet_rules_check(project->registry->rules, error) || !project_end_reading(project, error))
        return NULL;
    guint removed = runs - history_run_count(history);
    *collected = (Collected){
        .runs_removed = removed,
        .runs_trimmed = changed->len - removed,
        .runs_left = history_run_count(history),
        .results_removed = dropped,
    };
    return g_steal_pointer(&changed);
}

bool gc_history(Project *project, GcOptions options, Collected *collected, GError **error)
{
    /* The lock is taken before reading, so that nothing arrives between the choice and the deletion. */
    bool writes = !options.dry_run && g_file_test(project->paths.db, G_FILE_TEST_EXISTS);
    if (!project_load_history_from(
            project, store_open(project->paths.db, writes ? STORE_WRITE : STORE_READ, error), error))
        return false;
    g_autoptr(GPtrArray) changed = gc_choose(project, options.keep, collected, error);
    if (!changed)
        return false;
    if (!writes || !changed->len)
        return true;
    for (guint i = 0; i < changed->len; i++)
        if (!store_save_header(project->store, changed->pdata[i], error) ||
            !store_save_rows(project->store, changed->pdata[i], error))
            return false;
    if (!store_sweep(project->store, error) || !store_commit(project->store, error))
        return false;
    g_autoptr(GError) fault = NULL;
    if (!store_shrink(project->store, &fault))
        project_note(project, "the history is trimmed, but its file did not shrink: %s", fault->message);
    return true;
}
