#include "ops/share/join.h"

#include "model/history/run_parts.h"

typedef struct {
    Project *project;
    History *stored;    /* headers only */
    GHashTable *owners; /* by fingerprint, the stored run that has the file */
    GPtrArray *changed; /* the stored runs that have to be saved */
    Merged *merged;
} Join;

/* The stored run that has one of the run's files, and whether the store has them all. */
static Run *find_owner(const Join *join, const Run *run, bool *has_all)
{
    Run *owner = NULL;
    *has_all = true;
    for (guint i = 0; i < run->files->len; i++) {
        Run *found = g_hash_table_lookup(join->owners, run_file(run, i)->fingerprint.hex);
        if (found)
            owner = found;
        else
            *has_all = false;
    }
    return owner;
}

static void note_changed(Join *join, Run *run)
{
    if (!g_ptr_array_find(join->changed, run, NULL))
        g_ptr_array_add(join->changed, run);
}

static void note_files(Join *join, Run *owner)
{
    for (guint i = 0; i < owner->files->len; i++)
        g_hash_table_insert(join->owners, g_strdup(run_file(owner, i)->fingerprint.hex), owner);
}

/* The files were given again elsewhere, with flags that say more. */
static bool correct_owner(Join *join, Run *owner, const Run *run, GError **error)
{
    if (run_correct(owner, run, run->files->len))
        note_changed(join, owner);
    if (!run->extent.broken || owner->extent.broken)
        return true;
    if (!history_load_run(join->stored, owner, error))
        return false;
    run_mark_broken(owner, run->extent.broken);
    note_changed(join, owner);
    return true;
}

static Run *find_continued(const Join *join, const Run *run)
{
    g_autofree char *conflict = NULL;
    Run *target =
        history_find_continued(join->stored, run, join->project->registry->policy.labels, &conflict);
    if (conflict)
        project_note(join->project,
                     "two runs are named '%s', and stay apart: for the one that was here first, %s",
                     run->name, conflict);
    return target;
}

static bool join_run(Join *join, Run **arrival, GError **error)
{
    Run *run = *arrival;
    bool has_all;
    Run *owner = find_owner(join, run, &has_all);
    if (has_all) {
        join->merged->known++;
        return !owner || correct_owner(join, owner, run, error);
    }
    Run *target = owner ? owner : find_continued(join, run);
    if (target) {
        if (!history_load_run(join->stored, target, error))
            return false;
        if (owner)
            rows_drop_copies(run->rows, owner->rows);
        run_absorb(target, run);
        join->merged->extended++;
    } else {
        target = g_steal_pointer(arrival);
        target->number = 0;
        history_add_run(join->stored, target);
        join->merged->added++;
    }
    note_files(join, target);
    note_changed(join, target);
    return true;
}

/* Gives the rows of the runs that have something new the store's numbers. */
static bool adopt_new_runs(const Join *join, Store *store, const Arrivals *arrivals, GError **error)
{
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (guint i = 0; i < arrivals->runs->len; i++) {
        Run *run = arrivals->runs->pdata[i];
        bool has_all;
        find_owner(join, run, &has_all);
        if (has_all)
            continue;
        if (!history_load_run(arrivals->history, run, error))
            return false;
        g_ptr_array_add(fresh, run);
    }
    Arrivals fresh_arrivals = *arrivals;
    fresh_arrivals.runs = fresh;
    return !fresh->len || store_adopt(store, &fresh_arrivals, join->project->registry->rules, error);
}

bool join_runs(Project *project, Store *store, const Arrivals *arrivals, Merged *merged, GError **error)
{
    g_autoptr(History) stored = store_load_headers(store, error);
    if (!stored)
        return false;
    g_autoptr(GHashTable) owners = history_file_owners(stored);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    Join join = {
        .project = project, .stored = stored, .owners = owners, .changed = changed, .merged = merged};
    if (!adopt_new_runs(&join, store, arrivals, error))
        return false;
    for (guint i = 0; i < arrivals->runs->len; i++)
        if (!join_run(&join, (Run **)&arrivals->runs->pdata[i], error))
            return false;
    for (guint i = 0; i < changed->len; i++) {
        Run *run = changed->pdata[i];
        if (!store_save_header(store, run, error) || (run->rows && !store_save_rows(store, run, error)))
            return false;
    }
    return true;
}
