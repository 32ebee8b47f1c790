#include "ops/proof/placing.h"

#include "ops/proof/entry_ages.h"
#include "ops/proof/revisions.h"
#include "ops/proof/run_places.h"
#include "ops/proof/undone_fixes.h"

/* All is NULL without a checkout that can be read. */
struct Placing {
    Vcs *vcs;
    GHashTable *roles;
    CommitGraph *graph;
    RunPlaces *places;
    Ancestry *ancestry;
    UndoneFixes *undone_fixes;
    EntryAges *entry_ages;

    /* The judge asks the same for many cells. */
    GHashTable *depths, *arrivals; /* by run */
    GHashTable *same_code;         /* by two revisions */
};

static bool had_entry(void *data, const Run *run, const Entry *entry, const Subject *subject)
{
    Placing *placing = data;
    void *depth;
    if (!g_hash_table_lookup_extended(placing->depths, run, NULL, &depth)) {
        depth = GINT_TO_POINTER(run_places_first_depth(placing->places, run));
        g_hash_table_insert(placing->depths, (Run *)run, depth);
    }
    return entry_ages_cover(placing->entry_ages, run, GPOINTER_TO_INT(depth), entry, subject);
}

static const Commit *find_arrival(const Placing *placing, const Run *run)
{
    Commit *arrival = g_hash_table_lookup(placing->arrivals, run);
    if (!arrival && run_places_of(placing->places, run)) {
        arrival = commit_graph_at_depth(placing->graph,
                                        run_places_arrival(placing->places, placing->ancestry, run));
        g_hash_table_insert(placing->arrivals, (Run *)run, arrival);
    }
    return arrival;
}

static bool fix_was_undone(void *data, const Run *failure, const Run *first_pass, const Run *pass)
{
    Placing *placing = data;
    FixSpan span = {
        .failure = run_places_of(placing->places, failure),
        .first_pass = run_places_of(placing->places, first_pass),
        .arrival = find_arrival(placing, first_pass),
        .pass = run_places_of(placing->places, pass),
        .unplaced_pass_at = pass->code.commit ? 0 : run_earliest_time(pass),
    };
    return undone_fixes_concern(placing->undone_fixes, placing->ancestry, &span);
}

static bool changes_only_registry(const Placing *placing, const Commit *before, const Commit *after)
{
    g_autoptr(GArray) changes = commit_graph_diff(placing->graph, before, after);
    for (guint i = 0; changes && i < changes->len; i++) {
        const FileChange *change = &g_array_index(changes, FileChange, i);
        ObjectId old;
        bool is_same = commit_graph_find_file(placing->graph, before, change->path, &old) &&
                       object_id_equal(&old, &change->blob);
        if (!is_same && registry_files_role(placing->roles, change->path) != ROLE_REGISTRY)
            return false;
    }
    return changes != NULL;
}

static bool differs_only_in_registry(void *data, const Run *run, const Run *other)
{
    Placing *placing = data;
    const Commit *ours = run_places_of(placing->places, run);
    const Commit *theirs = run_places_of(placing->places, other);
    if (!ours || !theirs || !run_counts(run) || !run_counts(other))
        return false;
    gint64 key = (gint64)ours->revision << 32 | theirs->revision;
    void *answer;
    if (!g_hash_table_lookup_extended(placing->same_code, &key, NULL, &answer)) {
        answer = GINT_TO_POINTER(changes_only_registry(placing, theirs, ours));
        g_hash_table_insert(placing->same_code, g_memdup2(&key, sizeof key), answer);
    }
    return GPOINTER_TO_INT(answer);
}

static void place_in_graph(Placing *placing, History *history, const Snapshot *staged,
                           const LoadedRegistry *loaded)
{
    placing->roles = registry_files_map(loaded, placing->vcs);
    placing->graph = commit_graph_new(placing->vcs, staged);
    placing->places = run_places_new(placing->vcs, placing->graph, placing->roles);
    placing->entry_ages = entry_ages_new(placing->graph, placing->vcs, loaded);
    placing->depths = g_hash_table_new(NULL, NULL);
    placing->arrivals = g_hash_table_new(NULL, NULL);
    placing->same_code = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    run_places_add(placing->places, history);
    placing->undone_fixes = undone_fixes_new(placing->graph, placing->roles);
    placing->ancestry = revisions_number(placing->graph);
    for (guint i = 0; i < history_run_count(history); i++) {
        Run *run = history_run(history, i);
        run->standing.revision = run_places_revision(placing->places, run);
    }
    Lineage lineage = {
        .ancestry = placing->ancestry,
        .had_entry = had_entry,
        .fix_was_undone = fix_was_undone,
        .differs_only_in_registry = differs_only_in_registry,
        .data = placing,
    };
    history_set_lineage(history, &lineage);
}

/* Outside a checkout, a run counts unless its code is unknown, or it names a branch that is no default. */
static Standing judge_without_graph(Vcs *vcs, const Run *run)
{
    if (vcs)
        return (Standing){.credit = CREDIT_GIT_UNREADABLE};
    if (run->code.dirty && !run->code.commit)
        return (Standing){.credit = CREDIT_CHANGES_GONE, .failure_weight = WEIGHT_UNSURE};
    if (run->code.branch && !vcs_is_current_or_default(NULL, run->code.branch))
        return (Standing){.credit = CREDIT_UNPLACED, .failure_weight = WEIGHT_UNSURE};
    return (Standing){0};
}

Placing *placing_new(History *history, Vcs *vcs, const Snapshot *staged, const LoadedRegistry *loaded)
{
    Placing *placing = g_new0(Placing, 1);
    history_set_lineage(history, &(Lineage){0});
    if (vcs && !vcs_fault(vcs)) {
        placing->vcs = vcs;
        place_in_graph(placing, history, staged, loaded);
    }
    for (guint i = 0; !placing->graph && i < history_run_count(history); i++)
        history_run(history, i)->standing = judge_without_graph(vcs, history_run(history, i));
    history_order_runs(history);
    return placing;
}

void placing_free(Placing *placing)
{
    if (placing->graph) {
        entry_ages_free(placing->entry_ages);
        undone_fixes_free(placing->undone_fixes);
        ancestry_free(placing->ancestry);
        run_places_free(placing->places);
        commit_graph_free(placing->graph);
        g_hash_table_unref(placing->roles);
        g_hash_table_unref(placing->depths);
        g_hash_table_unref(placing->arrivals);
        g_hash_table_unref(placing->same_code);
    }
    g_free(placing);
}

static void commit_title_clear(void *title)
{
    g_free(((CommitTitle *)title)->subject);
}

GArray *placing_list_commits(Placing *placing, const Run *failure, const Run *pass, guint most, guint *total)
{
    if (!placing->graph || !run_places_of(placing->places, failure) || !run_places_of(placing->places, pass))
        return NULL;
    int newest = MAX(find_arrival(placing, pass)->depth, HEAD_DEPTH);
    int end = run_places_depth(placing->places, failure);
    *total = (guint)MAX(end - newest, 0);
    GArray *titles = g_array_new(FALSE, FALSE, sizeof(CommitTitle));
    g_array_set_clear_func(titles, commit_title_clear);
    for (int depth = newest; depth < end && titles->len < most; depth++) {
        CommitTitle title = {.id = commit_graph_at_depth(placing->graph, depth)->id};
        g_auto(CommitFacts) facts = {0};
        vcs_read_commit(placing->vcs, &title.id, &facts);
        title.subject = g_strdup(facts.subject);
        g_array_append_val(titles, title);
    }
    return titles;
}
