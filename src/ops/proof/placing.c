#include "ops/proof/placing.h"

#include "ops/proof/entry_ages.h"
#include "ops/proof/landing.h"
#include "ops/proof/revisions.h"
#include "ops/proof/undone_fixes.h"

enum { SHA1_LENGTH = 40 };

/* Without a checkout that can be read, it has no graph and nothing that is built on one. */
struct Placing {
    History *history;
    Vcs *vcs;
    GHashTable *roles;
    CommitGraph *graph;
    Landings *landings;
    GHashTable *places; /* by run: the Commit that it stands on */
    GHashTable *heirs;  /* by run, where its code was rewritten: the Commit that took its place */
    GHashTable *depths; /* by run: what find_depth() gave */
    Ancestry *ancestry;
    UndoneFixes *undone_fixes;
    EntryAges *entry_ages;
};

static Commit *find_commit(const Placing *placing, const char *name)
{
    /* A name that git could not resolve when the run was stored may be short. */
    g_autofree char *whole =
        strlen(name) < SHA1_LENGTH ? vcs_resolve(placing->vcs, name) : g_ascii_strdown(name, -1);
    ObjectId id = object_id_from(whole);
    return whole ? commit_graph_find(placing->graph, &id) : NULL;
}

static void stand_on(Placing *placing, const Run *run, Commit *commit)
{
    commit->needs_revision = true;
    g_hash_table_insert(placing->places, (Run *)run, commit);
}

/* For a run that git cannot place: only its branch speaks for it. */
static Standing judge_by_branch(const Placing *placing, const RunCode *code)
{
    Standing doubted = {.credit = CREDIT_UNPLACED, .failure_weight = WEIGHT_UNSURE};
    bool has_good_branch = code->branch && vcs_is_current_or_default(placing->vcs, code->branch);
    if (!placing->vcs)
        return has_good_branch || !code->branch ? (Standing){0} : doubted;
    if (!has_good_branch)
        return doubted;
    if (code->dirty)
        return (Standing){.credit = CREDIT_CHANGES_GONE, .failure_weight = WEIGHT_UNSURE};
    /* A commit that some clone had, and this one lacks, can be in HEAD only behind a shallow clone's edge. */
    const Commit *head = commit_graph_at_depth(placing->graph, HEAD_DEPTH);
    if (code->committed_at && !(head && vcs_is_shallow(placing->vcs) && code->committed_at <= head->at))
        return doubted;
    return (Standing){0};
}

/* A commit of this branch that HEAD lacks was amended or rebased, so its failure may well live on. */
static bool was_rewritten(const Placing *placing, const Run *run, const Commit *fork)
{
    g_autofree char *branch = vcs_branch_of(placing->vcs, "HEAD");
    bool is_ahead_of_head = fork && fork->depth == HEAD_DEPTH;
    return branch && g_strcmp0(run->code.branch, branch) == 0 && !is_ahead_of_head;
}

/* For a run whose code is not in HEAD as a whole. `under` is the part that is, or NULL. */
static Standing stand_above(Placing *placing, const Run *run, Commit *under, Credit credit)
{
    if (under)
        stand_on(placing, run, under);
    return (Standing){.credit = credit, .failure_weight = WEIGHT_UNSURE, .is_above_revision = true};
}

/* The run's fault may live on in `heir`, so code from before that cannot answer it. */
static void name_heir(Placing *placing, const Run *run, Commit *heir)
{
    heir->needs_revision = true;
    g_hash_table_insert(placing->heirs, (Run *)run, heir);
}

/* The newest code in HEAD that is the same as this commit, which may then be the commit itself. */
static Commit *find_twin(const Placing *placing, const Commit *commit)
{
    return commit_graph_find_tree(placing->graph, &commit->tree, commit->at);
}

/* The commit with the run's uncommitted changes, or NULL if those are unknown. */
static Commit *find_tested_code(const Placing *placing, const RunCode *code, Commit *commit)
{
    if (!code->dirty)
        return commit;
    if (!code->changes || !code->changes->len)
        return NULL;
    return commit_graph_add_changes(placing->graph, commit, code->changes);
}

static Standing place_by_changes(Placing *placing, const Run *run, Commit *commit)
{
    const RunCode *code = &run->code;
    Commit *twin = find_twin(placing, commit);
    if (twin && !twin->base)
        commit = twin;
    Commit *fork = commit_graph_find_fork(placing->graph, commit);
    if (!fork && !twin && vcs_is_shallow(placing->vcs))
        return judge_by_branch(placing, code);
    if (fork)
        commit_graph_meet(placing->graph, fork);
    Commit *tested = fork ? find_tested_code(placing, code, commit) : NULL;
    Commit *placed = tested ? landings_place(placing->landings, tested, fork) : NULL;
    if (placed) {
        stand_on(placing, run, placed);
        return (Standing){0};
    }
    Commit *part = tested ? landings_place_part(placing->landings, tested, fork) : NULL;
    if (part)
        return stand_above(placing, run, part, twin ? CREDIT_CHANGES_GONE : CREDIT_OTHER_BRANCH);
    if (twin)
        return stand_above(placing, run, twin, CREDIT_CHANGES_GONE);
    if (was_rewritten(placing, run, fork)) {
        if (fork)
            name_heir(placing, run, commit_graph_at_depth(placing->graph, fork->depth - 1));
        return stand_above(placing, run, fork, CREDIT_OTHER_BRANCH);
    }
    return (Standing){.credit = CREDIT_OTHER_BRANCH, .failure_weight = WEIGHT_NONE};
}

/* Code is a tree, so a run stands on the newest commit that has its tree, whichever it was made on. */
static Standing place_run(Placing *placing, const Run *run)
{
    const RunCode *code = &run->code;
    Commit *commit = code->commit ? find_commit(placing, code->commit) : NULL;
    const ObjectId *tree = commit && !code->dirty ? &commit->tree : &code->tree;
    gint64 at = commit ? commit->at : code->committed_at;
    Commit *same = object_id_is_set(tree) ? commit_graph_find_tree(placing->graph, tree, at) : NULL;
    if (same) {
        stand_on(placing, run, same);
        return (Standing){0};
    }
    if (commit)
        return place_by_changes(placing, run, commit);
    return code->commit || code->branch || code->dirty ? judge_by_branch(placing, code) : (Standing){0};
}

static Commit *place_of(const Placing *placing, const Run *run)
{
    return run ? g_hash_table_lookup(placing->places, run) : NULL;
}

/* By branch: an array of its runs whose code is in HEAD. */
static GHashTable *list_landed_runs(const Placing *placing)
{
    GHashTable *by_branch =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < history_run_count(placing->history); i++) {
        Run *run = history_run(placing->history, i);
        if (!run->code.branch || !run_counts(run) || !place_of(placing, run))
            continue;
        if (!g_hash_table_contains(by_branch, run->code.branch))
            g_hash_table_insert(by_branch, run->code.branch, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_branch, run->code.branch), run);
    }
    return by_branch;
}

/* The one of `landed` that has the next commit after the run's, or NULL. */
static const Run *find_sequel(const GPtrArray *landed, const Run *run)
{
    const Run *first = NULL;
    for (guint i = 0; i < landed->len; i++) {
        const Run *other = landed->pdata[i];
        if (other->code.committed_at < run->code.committed_at)
            continue;
        if (!first || other->code.committed_at < first->code.committed_at)
            first = other;
    }
    return first;
}

static void place_by_sequel(Placing *placing, Run *run, const Run *sequel)
{
    Commit *heir = place_of(placing, sequel);
    Commit *fork = commit_graph_find_fork(placing->graph, find_commit(placing, run->code.commit));
    /* Commits of one second are not told apart by their dates. */
    if (!fork || heir->depth >= fork->depth)
        return;
    commit_graph_meet(placing->graph, fork);
    name_heir(placing, run, heir);
    run->standing = stand_above(placing, run, fork, CREDIT_OTHER_BRANCH);
}

/* A squash leaves no trace of a commit whose files the branch changed again, yet its faults may land. */
static void place_squashed_runs(Placing *placing)
{
    g_autoptr(GHashTable) by_branch = list_landed_runs(placing);
    for (guint i = 0; i < history_run_count(placing->history); i++) {
        Run *run = history_run(placing->history, i);
        if (!run_is_foreign(run) || !run->code.branch || !run->code.committed_at)
            continue;
        const GPtrArray *landed = g_hash_table_lookup(by_branch, run->code.branch);
        const Run *sequel = landed ? find_sequel(landed, run) : NULL;
        if (sequel)
            place_by_sequel(placing, run, sequel);
    }
}

/* The depth of the newest commit on HEAD's line that the run contained. */
static int find_depth(const Placing *placing, const Run *run)
{
    Commit *place = place_of(placing, run);
    if (place) {
        const Commit *fork = commit_graph_find_fork(placing->graph, place->base ? place->base : place);
        if (fork)
            return fork->depth;
    }
    gint64 at = run->code.committed_at ? run->code.committed_at : run_earliest_time(run);
    int depth = 0;
    for (const Commit *next; (next = commit_graph_at_depth(placing->graph, depth + 1));) {
        depth++;
        if (next->at <= at)
            break;
    }
    return depth;
}

static bool had_entry(void *data, const Run *run, const Entry *entry, const Subject *subject)
{
    Placing *placing = data;
    void *depth;
    if (!g_hash_table_lookup_extended(placing->depths, run, NULL, &depth)) {
        depth = GINT_TO_POINTER(find_depth(placing, run));
        g_hash_table_insert(placing->depths, (Run *)run, depth);
    }
    return entry_ages_cover(placing->entry_ages, run, GPOINTER_TO_INT(depth), entry, subject);
}

static bool fix_was_undone(void *data, const Run *failure, const Run *first_pass, const Run *pass)
{
    Placing *placing = data;
    FixSpan span = {
        .failure = place_of(placing, failure),
        .first_pass = place_of(placing, first_pass),
        .pass = place_of(placing, pass),
        .unplaced_pass_at = pass->code.commit ? 0 : run_earliest_time(pass),
    };
    return undone_fixes_concern(placing->undone_fixes, placing->ancestry, &span);
}

static void place_in_graph(Placing *placing, const Snapshot *staged, const LoadedRegistry *loaded)
{
    History *history = placing->history;
    placing->roles = registry_files_map(loaded, placing->vcs);
    placing->graph = commit_graph_new(placing->vcs, staged);
    placing->landings = landings_new(placing->graph, placing->roles);
    placing->entry_ages = entry_ages_new(placing->graph, placing->vcs, loaded);
    for (guint i = 0; i < history_run_count(history); i++)
        history_run(history, i)->standing = place_run(placing, history_run(history, i));
    place_squashed_runs(placing);
    placing->undone_fixes = undone_fixes_new(placing->graph, placing->roles);
    placing->ancestry = revisions_number(placing->graph);
    for (guint i = 0; i < history_run_count(history); i++) {
        Run *run = history_run(history, i);
        const Commit *heir = g_hash_table_lookup(placing->heirs, run);
        const Commit *place = heir ? heir : place_of(placing, run);
        run->standing.revision = place ? place->revision : 0;
    }
}

Placing *placing_new(History *history, Vcs *vcs, const Snapshot *staged, const LoadedRegistry *loaded)
{
    Placing *placing = g_new0(Placing, 1);
    placing->history = history;
    placing->vcs = vcs;
    placing->places = g_hash_table_new(NULL, NULL);
    placing->heirs = g_hash_table_new(NULL, NULL);
    placing->depths = g_hash_table_new(NULL, NULL);
    Lineage lineage = {0};
    if (vcs && !vcs_fault(vcs)) {
        place_in_graph(placing, staged, loaded);
        lineage = (Lineage){.ancestry = placing->ancestry,
                            .had_entry = had_entry,
                            .fix_was_undone = fix_was_undone,
                            .data = placing};
    }
    for (guint i = 0; !placing->graph && i < history_run_count(history); i++) {
        Run *run = history_run(history, i);
        run->standing =
            vcs ? (Standing){.credit = CREDIT_GIT_UNREADABLE} : judge_by_branch(placing, &run->code);
    }
    history_set_lineage(history, &lineage);
    history_order_runs(history);
    return placing;
}

void placing_free(Placing *placing)
{
    g_clear_pointer(&placing->entry_ages, entry_ages_free);
    g_clear_pointer(&placing->undone_fixes, undone_fixes_free);
    g_clear_pointer(&placing->ancestry, ancestry_free);
    g_clear_pointer(&placing->landings, landings_free);
    g_clear_pointer(&placing->graph, commit_graph_free);
    g_clear_pointer(&placing->roles, g_hash_table_unref);
    g_hash_table_unref(placing->places);
    g_hash_table_unref(placing->heirs);
    g_hash_table_unref(placing->depths);
    g_free(placing);
}

static void commit_title_clear(void *title)
{
    g_free(((CommitTitle *)title)->subject);
}

/* The depth of the first commit on HEAD's line that had all of the run's code. */
static int find_arrival(const Placing *placing, const Run *run)
{
    const Commit *place = landings_find_commit(placing->landings, place_of(placing, run));
    int depth = place->depth >= 0 ? place->depth : find_depth(placing, run);
    while (depth > 0 &&
           !ancestry_contains(placing->ancestry, commit_graph_at_depth(placing->graph, depth)->revision,
                              place->revision))
        depth--;
    return depth;
}

GArray *placing_list_commits(Placing *placing, const Run *failure, const Run *pass, guint most, guint *total)
{
    if (!place_of(placing, failure) || !place_of(placing, pass))
        return NULL;
    int newest = MAX(find_arrival(placing, pass), HEAD_DEPTH);
    int end = find_depth(placing, failure);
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
