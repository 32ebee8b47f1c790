#include "ops/share/gc.h"

#include "model/judge/trim.h"

static guint64 count_rows(const History *history)
{
    guint64 count = 0;
    for (guint i = 0; i < history->runs->len; i++)
        count += history_run(history, i)->rows->len;
    return count;
}

bool gc_history(Project *project, guint keep, bool dry_run, Collected *collected, GError **error)
{
    /* The lock is taken before reading, so that nothing arrives between the choice and the deletion. */
    bool writes = !dry_run && g_file_test(project->paths.db, G_FILE_TEST_EXISTS);
    if (!project_load_history_from(
            project, store_open(project->paths.db, writes ? STORE_WRITE : STORE_READ, error), error))
        return false;
    History *history = project->history;
    guint64 rows = count_rows(history);
    guint runs = history->runs->len;
    g_autoptr(GPtrArray) changed = history_trim(history, project->registry, keep);
    if (!facet_rules_check(project->registry->rules, error))
        return false;
    guint removed = runs - history->runs->len;
    *collected = (Collected){removed, changed->len - removed, history->runs->len, rows - count_rows(history)};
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
