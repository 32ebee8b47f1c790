#include "ops/proof/run_places.h"

#include "base/text.h"
#include "ops/proof/landing.h"

enum { SHA1_LENGTH = 40 };

struct RunPlaces {
    Vcs *vcs;
    CommitGraph *graph;
    Landings *landings;
    GHashTable *by_run;
    GHashTable *heirs;    /* by run, where its code was rewritten: the Commit that took its place */
    GHashTable *subjects; /* by commit, once they are needed */
};

RunPlaces *run_places_new(Vcs *vcs, CommitGraph *graph, GHashTable *roles)
{
    RunPlaces *places = g_new(RunPlaces, 1);
    *places = (RunPlaces){
        .vcs = vcs,
        .graph = graph,
        .landings = landings_new(vcs, graph, roles),
        .by_run = g_hash_table_new(NULL, NULL),
        .heirs = g_hash_table_new(NULL, NULL),
        .subjects = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    return places;
}

void run_places_free(RunPlaces *places)
{
    landings_free(places->landings);
    g_hash_table_unref(places->by_run);
    g_hash_table_unref(places->heirs);
    g_hash_table_unref(places->subjects);
    g_free(places);
}

static Commit *find_commit(const RunPlaces *places, const char *name)
{
    /* A name that git could not resolve when the run was stored may be short. */
    g_autofree char *whole =
        strlen(name) < SHA1_LENGTH ? vcs_resolve(places->vcs, name) : g_ascii_strdown(name, -1);
    ObjectId id = object_id_from(whole);
    return whole ? commit_graph_find(places->graph, &id) : NULL;
}

static void stand_on(RunPlaces *places, const Run *run, Commit *commit)
{
    commit->needs_revision = true;
    g_hash_table_insert(places->by_run, (Run *)run, commit);
}

/* For a run that git cannot place: only its branch speaks for it. */
static Standing judge_by_branch(const RunPlaces *places, const RunCode *code)
{
    Standing doubted = {.credit = CREDIT_UNPLACED, .failure_weight = WEIGHT_UNSURE};
    bool has_good_branch = code->branch && vcs_is_current_or_default(places->vcs, code->branch);
    if (!has_good_branch)
        return doubted;
    if (code->dirty)
        return (Standing){.credit = CREDIT_CHANGES_GONE, .failure_weight = WEIGHT_UNSURE};
    /* A commit that some clone had, and this one lacks, can be in HEAD only behind a shallow clone's edge. */
    const Commit *head = commit_graph_at_depth(places->graph, HEAD_DEPTH);
    if (code->committed_at && !(head && vcs_is_shallow(places->vcs) && code->committed_at <= head->at))
        return doubted;
    return (Standing){0};
}

/* A commit of this branch that HEAD lacks was amended or rebased, so its failure may well live on. */
static bool was_rewritten(const RunPlaces *places, const Run *run, const Commit *fork)
{
    g_autofree char *branch = vcs_branch_of(places->vcs, "HEAD");
    bool is_ahead_of_head = fork && fork->depth == HEAD_DEPTH;
    return branch && g_strcmp0(run->code.branch, branch) == 0 && !is_ahead_of_head;
}

static const char *subject_of(const RunPlaces *places, Commit *commit)
{
    char *subject = g_hash_table_lookup(places->subjects, commit);
    if (!subject) {
        g_auto(CommitFacts) facts = {0};
        vcs_read_commit(places->vcs, &commit->id, &facts);
        subject = g_strdup(text_or(facts.subject, ""));
        g_hash_table_insert(places->subjects, commit, subject);
    }
    return subject;
}

/* An amend, a rebase and a squash keep a commit's subject, though a host may add "(#12)" to it. */
static Commit *find_namesake(const RunPlaces *places, Commit *commit, const Commit *fork)
{
    const char *subject = subject_of(places, commit);
    for (int depth = fork->depth - 1; *subject && depth >= HEAD_DEPTH; depth--) {
        Commit *other = commit_graph_at_depth(places->graph, depth);
        if (other->at < commit->at || !g_str_has_prefix(subject_of(places, other), subject))
            continue;
        const char *rest = subject_of(places, other) + strlen(subject);
        if (!*rest || g_str_has_prefix(rest, " ("))
            return other;
    }
    return NULL;
}

/* For a run whose code is not in HEAD as a whole. `under` is the part that is, or NULL. */
static Standing stand_above(RunPlaces *places, const Run *run, Commit *under, Credit credit)
{
    if (under)
        stand_on(places, run, under);
    return (Standing){.credit = credit, .failure_weight = WEIGHT_UNSURE, .is_above_revision = true};
}

/* The run's fault may live on in `heir`, so code from before that cannot answer it. */
static void name_heir(RunPlaces *places, const Run *run, Commit *heir)
{
    heir->needs_revision = true;
    g_hash_table_insert(places->heirs, (Run *)run, heir);
}

/* The newest code in HEAD that is the same as this commit, which may then be the commit itself. */
static Commit *find_twin(const RunPlaces *places, const Commit *commit)
{
    return commit_graph_find_tree(places->graph, &commit->tree, commit->at);
}

/* The commit with the run's uncommitted changes, or NULL if those are unknown. */
static Commit *find_tested_code(const RunPlaces *places, const RunCode *code, Commit *commit)
{
    if (!code->dirty)
        return commit;
    if (!code->changes || !code->changes->len)
        return NULL;
    return commit_graph_add_changes(places->graph, commit, code->changes);
}

static Standing place_by_changes(RunPlaces *places, const Run *run, Commit *commit)
{
    const RunCode *code = &run->code;
    Commit *twin = find_twin(places, commit);
    if (twin && !twin->base)
        commit = twin;
    Commit *fork = commit_graph_find_fork(places->graph, commit);
    if (!fork && !twin && vcs_is_shallow(places->vcs))
        return judge_by_branch(places, code);
    if (fork)
        commit_graph_meet(places->graph, fork);
    Commit *tested = fork ? find_tested_code(places, code, commit) : NULL;
    Commit *placed = tested ? landings_place(places->landings, tested, fork) : NULL;
    if (placed) {
        stand_on(places, run, placed);
        return (Standing){0};
    }
    Commit *part = tested ? landings_place_part(places->landings, tested, fork) : NULL;
    if (part)
        return stand_above(places, run, part, twin ? CREDIT_CHANGES_GONE : CREDIT_OTHER_BRANCH);
    if (twin)
        return stand_above(places, run, twin, CREDIT_CHANGES_GONE);
    Commit *namesake = fork ? find_namesake(places, commit, fork) : NULL;
    if (namesake) {
        name_heir(places, run, namesake);
        return stand_above(places, run, fork, CREDIT_OTHER_BRANCH);
    }
    if (was_rewritten(places, run, fork)) {
        if (fork)
            name_heir(places, run, commit_graph_at_depth(places->graph, fork->depth - 1));
        return stand_above(places, run, fork, CREDIT_OTHER_BRANCH);
    }
    return (Standing){.credit = CREDIT_OTHER_BRANCH, .failure_weight = WEIGHT_NONE};
}

/* Code is a tree, so a run stands on the newest commit that has its tree, whichever it was made on. */
static Standing place_run(RunPlaces *places, const Run *run)
{
    const RunCode *code = &run->code;
    Commit *commit = code->commit ? find_commit(places, code->commit) : NULL;
    const ObjectId *tree = commit && !code->dirty ? &commit->tree : &code->tree;
    gint64 at = commit ? commit->at : code->committed_at;
    Commit *same = object_id_is_set(tree) ? commit_graph_find_tree(places->graph, tree, at) : NULL;
    if (same) {
        stand_on(places, run, same);
        return (Standing){0};
    }
    if (commit)
        return place_by_changes(places, run, commit);
    return code->commit || code->branch || code->dirty ? judge_by_branch(places, code) : (Standing){0};
}

Commit *run_places_of(const RunPlaces *places, const Run *run)
{
    return run ? g_hash_table_lookup(places->by_run, run) : NULL;
}

/* By branch: an array of its runs whose code is in HEAD. */
static GHashTable *list_landed_runs(const RunPlaces *places, const History *history)
{
    GHashTable *by_branch =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < history_run_count(history); i++) {
        Run *run = history_run(history, i);
        if (!run->code.branch || !run_counts(run) || !run_places_of(places, run))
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

static void place_by_sequel(RunPlaces *places, Run *run, const Run *sequel)
{
    Commit *heir = run_places_of(places, sequel);
    Commit *fork = commit_graph_find_fork(places->graph, find_commit(places, run->code.commit));
    /* Commits of one second are not told apart by their dates. */
    if (!fork || heir->depth >= fork->depth)
        return;
    commit_graph_meet(places->graph, fork);
    name_heir(places, run, heir);
    run->standing = stand_above(places, run, fork, CREDIT_OTHER_BRANCH);
}

/* A squash leaves no trace of a commit whose files the branch changed again, yet its faults may land. */
static void place_squashed_runs(RunPlaces *places, const History *history)
{
    g_autoptr(GHashTable) by_branch = list_landed_runs(places, history);
    for (guint i = 0; i < history_run_count(history); i++) {
        Run *run = history_run(history, i);
        if (!run_is_foreign(run) || !run->code.branch || !run->code.committed_at)
            continue;
        const GPtrArray *landed = g_hash_table_lookup(by_branch, run->code.branch);
        const Run *sequel = landed ? find_sequel(landed, run) : NULL;
        if (sequel)
            place_by_sequel(places, run, sequel);
    }
}

void run_places_add(RunPlaces *places, const History *history)
{
    for (guint i = 0; i < history_run_count(history); i++)
        history_run(history, i)->standing = place_run(places, history_run(history, i));
    place_squashed_runs(places, history);
}

Revision run_places_revision(const RunPlaces *places, const Run *run)
{
    const Commit *heir = g_hash_table_lookup(places->heirs, run);
    const Commit *place = heir ? heir : run_places_of(places, run);
    return place ? place->revision : 0;
}

int run_places_depth(const RunPlaces *places, const Run *run)
{
    Commit *place = run_places_of(places, run);
    if (place) {
        const Commit *fork = commit_graph_find_fork(places->graph, place->base ? place->base : place);
        if (fork)
            return fork->depth;
    }
    gint64 at = run->code.committed_at ? run->code.committed_at : run_earliest_time(run);
    int depth = 0;
    for (const Commit *next; (next = commit_graph_at_depth(places->graph, depth + 1));) {
        depth++;
        if (next->at <= at)
            break;
    }
    return depth;
}

int run_places_first_depth(const RunPlaces *places, const Run *run)
{
    int depth = run_places_depth(places, run);
    Commit *own =
        run_places_of(places, run) && run->code.commit ? find_commit(places, run->code.commit) : NULL;
    bool is_on_line = own && commit_graph_find_fork(places->graph, own) == own;
    return is_on_line ? MAX(depth, own->depth) : depth;
}

int run_places_arrival(const RunPlaces *places, const Ancestry *ancestry, const Run *run)
{
    const Commit *place = landings_find_commit(places->landings, run_places_of(places, run));
    int depth = place->depth >= 0 ? place->depth : run_places_depth(places, run);
    while (depth > 0 && !ancestry_contains(ancestry, commit_graph_at_depth(places->graph, depth)->revision,
                                           place->revision))
        depth--;
    return depth;
}
