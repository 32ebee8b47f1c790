#include "ops/share/gc_remote.h"

#include "base/scratch.h"
#include "base/text.h"
#include "ops/share/fork_job.h"
#include "ops/share/pull.h"
#include "remote/parcel/pack.h"
#include "store/sharing.h"
#include "vcs/work_tree.h"

enum { PARCELS_IN_BATCH = 100 };

typedef struct {
    GHashTable *trimmed_files; /* the fingerprints of the runs that lost results */
    GHashTable *whole_files;   /* and of the other runs */
    GHashTable *outdated;      /* the parcels that have some of those */
    GHashTable *needed;        /* those that have others, or that replace the outdated ones */
} ParcelSorter;

static void sort_parcel(void *data, const SharedFile *file)
{
    ParcelSorter *sorter = data;
    bool is_trimmed = g_hash_table_contains(sorter->trimmed_files, file->fingerprint);
    /* A file that both kinds of run have does not tell which the parcel belongs to. */
    if (is_trimmed && g_hash_table_contains(sorter->whole_files, file->fingerprint))
        return;
    g_hash_table_add(is_trimmed ? sorter->outdated : sorter->needed, g_strdup(file->parcel));
}

static bool send_remains(Project *project, Remote *remote, const GPtrArray *trimmed, GHashTable *needed,
                         GError **error)
{
    PackSource source = {
        .history = project->history,
        .failures = &project->failures,
        .sharing = project->registry->policy.push_failures,
    };
    g_autoptr(GPtrArray) parcels = g_ptr_array_new_with_free_func((GDestroyNotify)parcel_free);
    for (guint i = 0; i < trimmed->len; i++) {
        const Run *run = trimmed->pdata[i];
        if (!run->rows->len)
            continue;
        Parcel *parcel = parcel_pack(&source, run, error);
        if (!parcel)
            return false;
        g_ptr_array_add(parcels, parcel);
        g_hash_table_add(needed, g_strdup(parcel->name));
        if (parcels->len < PARCELS_IN_BATCH)
            continue;
        if (!remote_send(remote, parcels, error))
            return false;
        g_ptr_array_set_size(parcels, 0);
    }
    return remote_send(remote, parcels, error);
}

static void add_fingerprints(GHashTable *fingerprints, const Run *run)
{
    for (guint i = 0; i < run->files->len; i++)
        g_hash_table_add(fingerprints, run_file(run, i)->fingerprint.hex);
}

/* What stays of a run is sent before the whole run is dropped, so a kill in between loses nothing. */
static bool replace_parcels(Project *project, Remote *remote, const GPtrArray *trimmed, GError **error)
{
    g_autoptr(GHashTable) trimmed_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) outdated = word_set_new();
    g_autoptr(GHashTable) needed = word_set_new();
    g_autoptr(GHashTable) whole_files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < trimmed->len; i++)
        add_fingerprints(trimmed_files, trimmed->pdata[i]);
    for (guint i = 0; i < history_run_count(project->history); i++)
        if (!g_ptr_array_find((GPtrArray *)trimmed, history_run(project->history, i), NULL))
            add_fingerprints(whole_files, history_run(project->history, i));
    ParcelSorter sorter = {
        .trimmed_files = trimmed_files,
        .whole_files = whole_files,
        .outdated = outdated,
        .needed = needed,
    };
    if (!store_visit_shared(project->store, sort_parcel, &sorter, error) ||
        !send_remains(project, remote, trimmed, needed, error))
        return false;
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(outdated, NULL);
    for (char **name = names; *name; name++)
        if (!g_hash_table_contains(needed, *name))
            g_ptr_array_add(dropped, *name);
    /* Oldest first, so that no failure goes before the passes that it voids. */
    g_ptr_array_sort(dropped, text_compare_indirect);
    return remote_drop(remote, dropped, error);
}

static bool trim_copy(Project *project, Remote *remote, GcOptions options, Collected *collected,
                      GError **error)
{
    g_auto(Pulled) pulled = {0};
    if (!pull_runs(project, remote, PULL_ALL, &pulled, error))
        return false;
    if (pulled.unread->len)
        project_note(project, "runs that cannot be read stay on %s; `%s pull` names them", remote->label,
                     project->program);
    if (!project_load_history(project, error))
        return false;
    g_autoptr(GPtrArray) trimmed = gc_choose(project, options.keep, collected, error);
    return trimmed && (options.dry_run || replace_parcels(project, remote, trimmed, error));
}

/* CI services check out the default branch's commit without the branch. */
static bool is_at_default_branch(Vcs *vcs)
{
    g_autofree char *head = vcs_resolve(vcs, "HEAD");
    g_autofree char *named = vcs_resolve(vcs, "refs/remotes/origin/HEAD");
    if (named)
        return g_strcmp0(head, named) == 0;
    static const char *const usual[] = {"refs/remotes/origin/main", "refs/remotes/origin/master",
                                        "refs/heads/main", "refs/heads/master"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *tip = vcs_resolve(vcs, usual[i]);
        if (tip)
            return g_strcmp0(head, tip) == 0;
    }
    return false;
}

/* `gc` keeps what this checkout's verdicts need, so those must be the team's. Gives what is wrong, or NULL.
 */
static const char *find_objection(Project *project)
{
    if (is_job_of_fork())
        return "this job is for a pull request from a fork";
    Vcs *vcs = project_vcs(project);
    if (!vcs)
        return NULL;
    if (vcs_is_shallow(vcs))
        return "a shallow clone cannot tell which runs matter; run `git fetch --unshallow` first";
    if (!is_at_default_branch(vcs))
        return "HEAD is not at origin's default branch, which may need other runs; check that out, or name "
               "it with `git remote set-head origin BRANCH`";
    g_auto(WorkTree) work_tree = {0};
    if (vcs_read_work_tree(vcs, &work_tree) && work_tree.changes->len)
        return "the team may need other runs than your uncommitted changes do; run `git stash` first";
    return NULL;
}

bool gc_remote(Project *project, Remote *remote, GcOptions options, Collected *collected, GError **error)
{
    const char *objection = find_objection(project);
    if (objection)
        return fail(error, "%s is not trimmed: %s", remote->label, objection);
    g_autoptr(Scratch) scratch = scratch_new_guarded(error);
    if (!scratch)
        return false;
    g_autofree char *copy = scratch_path(scratch, "history.db");
    char *own = project->paths.db;
    project->paths.db = copy;
    bool ok = trim_copy(project, remote, options, collected, error);
    project->paths.db = own;
    return ok;
}
