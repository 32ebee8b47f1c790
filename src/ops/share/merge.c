#include "ops/share/merge.h"

#include "model/history/run_parts.h"

typedef struct {
    Project *project;
    Store *store;
    History *stored; /* headers only */
    Merged *merged;
} Merge;

/* The stored run that has one of the run's files, and whether the store has them all. */
static Run *find_owner(GHashTable *owners, const Run *run, bool *has_all)
{
    Run *owner = NULL;
    *has_all = true;
    for (guint i = 0; i < run->files->len; i++) {
        Run *found = g_hash_table_lookup(owners, run_file(run, i)->fingerprint.hex);
        owner = found ? found : owner;
        *has_all &= found != NULL;
    }
    return owner;
}

static bool merge_new_run(Merge *merge, Run *run, Run *target, GError **error)
{
    g_autofree char *conflict = NULL;
    if (!target)
        target =
            history_find_continued(merge->stored, run, merge->project->registry->policy.labels, &conflict);
    if (conflict)
        project_note(merge->project,
                     "two runs are named '%s', and stay apart: for the one that was here first, %s",
                     run->name, conflict);
    if (target) {
        merge->merged->extended++;
        if (!history_load_run(merge->stored, target, error))
            return false;
        run_absorb(target, run);
        run = target;
    } else {
        merge->merged->added++;
        run->number = 0;
    }
    return store_save_header(merge->store, run, error) && store_save_rows(merge->store, run, error);
}

static bool merge_source(Merge *merge, Store *source_store, History *source, GError **error)
{
    g_autoptr(GHashTable) owners = history_file_owners(merge->stored);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_extend(runs, (GPtrArray *)history_emptied_runs(source), NULL, NULL);
    for (guint i = 0; i < history_run_count(source); i++)
        g_ptr_array_add(runs, history_run(source, i));
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        bool has_all;
        Run *owner = find_owner(owners, run, &has_all);
        if (!has_all) {
            if (!history_load_run(source, run, error))
                return false;
            g_ptr_array_add(fresh, run);
            g_ptr_array_add(targets, owner);
            continue;
        }
        merge->merged->known++;
        if (owner && run_correct(owner, run, run->files->len) &&
            !store_save_header(merge->store, owner, error))
            return false;
    }
    /* The source may be the very file that is written. */
    store_pause_reading(source_store);
    FailureSource failures = store_failures(source_store);
    if (fresh->len && !store_adopt(merge->store, &(Arrivals){fresh, source, NULL, &failures},
                                   merge->project->registry->rules, error))
        return false;
    for (guint i = 0; i < fresh->len; i++)
        if (!merge_new_run(merge, fresh->pdata[i], targets->pdata[i], error))
            return false;
    return true;
}

static Store *open_source(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail_at(error, path, 0, "there is no history file of that name");
        return NULL;
    }
    return store_open(path, STORE_READ, error);
}

bool merge_histories(Project *project, const char *const *paths, Merged *merged, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)store_free);
    for (; *paths; paths++) {
        Store *source = open_source(*paths, error);
        if (!source)
            return false;
        g_ptr_array_add(sources, source);
    }
    g_autoptr(Store) store = project_open_store(project, error);
    for (guint i = 0; store && i < sources->len; i++) {
        g_autoptr(History) stored = store_load_headers(store, error);
        g_autoptr(History) source = stored ? store_load(sources->pdata[i], error) : NULL;
        if (!source ||
            !merge_source(&(Merge){project, store, stored, merged}, sources->pdata[i], source, error))
            return false;
    }
    return store && store_commit(store, error);
}
