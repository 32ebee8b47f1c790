#include "ops/share/join.h"

#include "model/history/run_parts.h"

typedef struct {
    Project *project;
    History *stored;    /* headers only */
    GHashTable *owners; /* by fingerprint, the stored run that has the file */
    GHashTable *names;  /* of the stored runs */
    GPtrArray *changed; /* the stored runs that have to be saved */
    GHashTable *fresh;  /* the arrivals that have something new */
    GHashTable *is_changed;
    Merged *merged;
} Join;

/* The stored runs that have some of an arrival's files. */
typedef struct {
    GPtrArray *runs;
    bool have_all;
} Owners;

static void owners_clear(Owners *owners)
{
    g_ptr_array_unref(owners->runs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Owners, owners_clear)

static Owners find_owners(const Join *join, const Run *run)
{
    Owners owners = {.runs = g_ptr_array_new(), .have_all = true};
    for (guint i = 0; i < run->files->len; i++) {
        Run *found = g_hash_table_lookup(join->owners, run_file(run, i)->fingerprint.hex);
        if (!found)
            owners.have_all = false;
        else if (!g_ptr_array_find(owners.runs, found, NULL))
            g_ptr_array_add(owners.runs, found);
    }
    return owners;
}

static bool has_news(const Owners *owners, const Run *run)
{
    if (!owners->have_all)
        return true;
    for (guint i = 0; i < owners->runs->len; i++)
        if (run_latest_time(run) <= run_latest_time(owners->runs->pdata[i]))
            return false;
    return run_may_fail_again(run);
}

/* The partly pulled run whose missing results the arrival has, or NULL. */
static Run *find_lacking(const Owners *owners, const Run *run)
{
    if (!owners->have_all || owners->runs->len != 1)
        return NULL;
    Run *owner = owners->runs->pdata[0];
    return run_can_fill_in(owner, run) ? owner : NULL;
}

static void note_changed(Join *join, Run *run)
{
    if (g_hash_table_add(join->is_changed, run))
        g_ptr_array_add(join->changed, run);
}

static void note_name(Join *join, const Run *run)
{
    if (run->name)
        g_hash_table_add(join->names, run->name);
}

static void note_files(Join *join, Run *owner)
{
    for (guint i = 0; i < owner->files->len; i++)
        g_hash_table_insert(join->owners, g_strdup(run_file(owner, i)->fingerprint.hex), owner);
}

static bool break_owner(Join *join, Run *owner, const Run *run, GError **error)
{
    if (!run->extent.broken || owner->extent.broken)
        return true;
    if (!history_load_run(join->stored, owner, error))
        return false;
    run_mark_broken(owner, run->extent.broken);
    note_changed(join, owner);
    return true;
}

/* The files were given again elsewhere, with flags that say more. Those of several runs make none complete.
 */
static bool correct_owners(Join *join, const GPtrArray *owners, const Run *run, GError **error)
{
    if (owners->len == 1 && run_correct(owners->pdata[0], run, run->files->len))
        note_changed(join, owners->pdata[0]);
    for (guint i = 0; i < owners->len; i++)
        if (!break_owner(join, owners->pdata[i], run, error))
            return false;
    return true;
}

static bool fill_in_owner(Join *join, Run *owner, const Run *run, GError **error)
{
    if (!history_load_run(join->stored, owner, error))
        return false;
    run_fill_in(owner, run);
    note_changed(join, owner);
    return true;
}

/* A file that a build cache restored can be in runs of other commits. Those stay apart, and the judge counts
 * its passes once. */
static Run *find_same_run(const Join *join, const Owners *owners, const Run *run)
{
    for (guint i = 0; i < owners->runs->len; i++) {
        Run *owner = owners->runs->pdata[i];
        g_autofree char *conflict = run_conflict(owner, run, join->project->registry->policy.labels);
        if (!conflict)
            return owner;
    }
    return NULL;
}

static Run *find_continued(const Join *join, const Run *run)
{
    if (!run->name || !g_hash_table_contains(join->names, run->name))
        return NULL;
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
    g_auto(Owners) owners = find_owners(join, run);
    if (owners.have_all && !correct_owners(join, owners.runs, run, error))
        return false;
    bool is_fresh = g_hash_table_contains(join->fresh, run);
    Run *lacking = is_fresh ? find_lacking(&owners, run) : NULL;
    if (lacking && !fill_in_owner(join, lacking, run, error))
        return false;
    if (!is_fresh || !has_news(&owners, run)) {
        if (lacking)
            join->merged->extended++;
        else
            join->merged->known++;
        return true;
    }
    Run *owner = find_same_run(join, &owners, run);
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
        note_name(join, target);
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
        g_auto(Owners) owners = find_owners(join, run);
        if (!has_news(&owners, run) && !find_lacking(&owners, run))
            continue;
        if (!history_load_run(arrivals->history, run, error))
            return false;
        g_ptr_array_add(fresh, run);
        g_hash_table_add(join->fresh, run);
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
    g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) is_changed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Join join = {
        .names = names,
        .is_changed = is_changed,
        .project = project,
        .stored = stored,
        .owners = owners,
        .changed = changed,
        .fresh = fresh,
        .merged = merged,
    };
    for (guint i = 0; i < history_run_count(stored); i++)
        note_name(&join, history_run(stored, i));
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
