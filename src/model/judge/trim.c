#include "model/judge/trim.h"

#include "model/history/mark_runs.h"
#include "model/history/twins.h"

typedef struct {
    Run *run;
    bool is_whole; /* it loses nothing */
    GArray *kept;  /* otherwise, the rows that stay */
    guint rows;    /* how many it has in the store */
    bool was_trimmed;
} RunPlan;

typedef struct {
    History *history;
    const Registry *registry;
    const Judgement *before;
    const TestSet *unpulled;
    guint keep;
    GArray *runs;  /* of RunPlan, by the index that a run has in the whole history */
    guint *depths; /* by test: how many results that ran each of its cells keeps */
} TrimPlan;

static RunPlan *plan_of(const TrimPlan *plan, guint index)
{
    return &g_array_index(plan->runs, RunPlan, index);
}

/* Runs that belong to no single environment are counted with their config. */
static const void *group_of(const TrimPlan *plan, const Run *run)
{
    const Environment *home = environments_home_of(plan->before->index->environments, run);
    return home ? (const void *)home : run->config;
}

static guint count_up(GHashTable *counts, const void *key, bool adds)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, (void *)key, GUINT_TO_POINTER(count + adds));
    return count;
}

static void keep_newest_runs(TrimPlan *plan)
{
    g_autoptr(GHashTable) by_config = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_environment = g_hash_table_new(NULL, NULL);
    for (guint i = plan->runs->len; i-- > 0;) {
        const Run *run = plan_of(plan, i)->run;
        const Environment *home = environments_home_of(plan->before->index->environments, run);
        /* `verify` makes many small runs, which must not push the real ones out. */
        bool is_real = run->kind == RUN_RESULTS && run_counts(run);
        guint newer = count_up(by_config, run->config, is_real);
        if (home && !home->is_minor)
            newer = count_up(by_environment, home, is_real);
        plan_of(plan, i)->is_whole |= newer < plan->keep || run_is_of_marks(run);
    }
}

static void keep_censuses(TrimPlan *plan)
{
    const HistoryIndex *index = plan->before->index;
    const GPtrArray *environments = environments_all(index->environments);
    g_autoptr(Entry) any_skip = entry_new(EXPECT_SKIP, "", 0);
    const Entry *entries[] = {NULL, any_skip};
    for (guint i = 0; i < environments->len; i++) {
        for (size_t j = 0; environment_is_judged(environments->pdata[i]) && j < G_N_ELEMENTS(entries); j++) {
            const Run *census = census_newest(index->censuses, entries[j], environments->pdata[i]);
            if (census)
                plan_of(plan, census->index)->is_whole = true;
        }
    }
}

/* Whether a sighting that did not run is the one that voids the passes before it. */
static bool starts_a_mask(const TrimPlan *plan, const TestResults *results, guint at)
{
    const void *group = group_of(plan, results->sightings[at].run);
    while (at-- > 0) {
        const Run *earlier = results->sightings[at].run;
        if (group_of(plan, earlier) == group && !earlier->lifted && earlier->kind != RUN_LIST)
            return outcome_ran(sighting_result(&results->sightings[at])->outcome);
    }
    return false;
}

/* A later pull may bring a test's older passes, and then its failures since must still be here. */
static bool is_kept_for_proof(const TrimPlan *plan, guint32 test)
{
    return history_index_candidates(plan->before->index, test) ||
           twins_are_any_in(plan->history, test, plan->unpulled);
}

/* The newer sightings of a cell that count for HEAD. */
typedef struct {
    guint seen, ran, failed;
} NewerResults;

static void copy_kept_rows(const TrimPlan *plan, guint32 test)
{
    g_autoptr(GHashTable) by_group = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(TestResults) results = history_results(plan->history, test);
    bool is_for_proof = is_kept_for_proof(plan, test);
    guint depth = plan->depths[test];
    for (guint i = results->count; i-- > 0;) {
        const Sighting *sighting = &results->sightings[i];
        NewerResults *newer = g_hash_table_lookup(by_group, group_of(plan, sighting->run));
        if (!newer) {
            newer = g_new0(NewerResults, 1);
            g_hash_table_insert(by_group, (void *)group_of(plan, sighting->run), newer);
        }
        Outcome outcome = sighting_result(sighting)->outcome;
        bool matters =
            outcome_ran(outcome) || !newer->seen || depth == G_MAXUINT || starts_a_mask(plan, results, i);
        /* A cell that once failed needs a streak of its own, and fails again if its fix is undone. */
        bool is_last_failure = is_for_proof && outcome_is_failing(outcome) && !newer->failed;
        RunPlan *run = plan_of(plan, sighting->run->index);
        run->rows += sighting->count;
        if (run->kept && ((matters && newer->ran < depth) || is_last_failure))
            g_array_append_vals(run->kept, sighting->rows, sighting->count);
        if (run_counts(sighting->run)) {
            newer->seen++;
            newer->ran += outcome_ran(outcome);
            newer->failed += outcome_is_failing(outcome);
        }
    }
}

static void choose_rows(const TrimPlan *plan)
{
    for (guint i = 0; i < plan->runs->len; i++) {
        RunPlan *run = plan_of(plan, i);
        g_clear_pointer(&run->kept, g_array_unref);
        run->kept = run->is_whole ? NULL : rows_new();
        run->rows = 0;
    }
    for (guint32 test = 1; test < history_test_end(plan->history); test++)
        copy_kept_rows(plan, test);
}

static bool loses_rows(const RunPlan *run)
{
    return run->kept && (run->kept->len < run->rows || (!run->kept->len && !run->run->unpulled));
}

static void apply_plan(const TrimPlan *plan)
{
    for (guint i = 0; i < plan->runs->len; i++) {
        const RunPlan *run = plan_of(plan, i);
        if (loses_rows(run)) {
            run->run->rows = g_array_ref(run->kept);
            run->run->extent.trimmed = true;
        }
    }
    history_sort_out_emptied(plan->history);
}

static void undo_plan(const TrimPlan *plan)
{
    for (guint i = 0; i < plan->runs->len; i++) {
        const RunPlan *run = plan_of(plan, i);
        g_clear_pointer(&run->run->rows, g_array_unref);
        run->run->extent.trimmed = run->was_trimmed;
    }
    history_sort_out_emptied(plan->history);
}

static bool protect_cells(TrimPlan *plan, const Assessment *assessment)
{
    bool grew = false;
    for (guint i = 0; i < assessment->cells->len; i++) {
        guint *depth = &plan->depths[assessment_cell(assessment, i)->test];
        grew |= *depth != G_MAXUINT;
        *depth = G_MAXUINT;
    }
    return grew;
}

static bool is_same_verdict(const Assessment *old, const Assessment *new)
{
    return old->verdict == new->verdict && old->passing == new->passing && old->failing == new->failing &&
           old->untested == new->untested;
}

/* Applies the plan, and returns whether the verdicts held. If not, it is undone, and now keeps more. */
static bool try_plan(TrimPlan *plan)
{
    choose_rows(plan);
    apply_plan(plan);
    g_autoptr(Judgement) after = judgement_new(plan->registry, plan->history);
    bool held = true;
    bool grew = false;
    for (guint i = 0; i < after->assessments->len; i++) {
        const Assessment *old = judgement_at(plan->before, i);
        const Assessment *new = judgement_at(after, i);
        if (is_same_verdict(old, new))
            continue;
        held = false;
        grew |= protect_cells(plan, old);
        grew |= protect_cells(plan, new);
    }
    /* After a fault nothing is stored, so there is no use in going on. */
    if (held || !history_check(plan->history, NULL) || !facet_rules_check(plan->registry->rules, NULL))
        return true;
    undo_plan(plan);
    if (!grew) {
        plan->keep *= 2;
        keep_newest_runs(plan);
    }
    return false;
}

static void run_plan_clear(void *run)
{
    g_clear_pointer(&((RunPlan *)run)->kept, g_array_unref);
}

GPtrArray *history_trim(History *history, const Registry *registry, guint keep, guint64 *dropped)
{
    g_autoptr(Judgement) before = judgement_new(registry, history);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(RunPlan));
    g_array_set_clear_func(runs, run_plan_clear);
    for (guint i = 0; i < history_run_count(history); i++) {
        RunPlan run = {.run = history_run(history, i),
                       .was_trimmed = history_run(history, i)->extent.trimmed};
        g_array_append_val(runs, run);
    }
    g_autofree guint *depths = g_new0(guint, history_test_end(history));
    g_autoptr(Unpulled) unpulled = history_unpulled(history, RUNS_ALL);
    TrimPlan plan = {.history = history,
                     .registry = registry,
                     .before = before,
                     .unpulled = unpulled->tests,
                     .keep = keep,
                     .runs = runs,
                     .depths = depths};
    guint for_proof = MAX(MAX(keep, STABILITY_WINDOW), registry->policy.min_passes);
    for (guint32 test = 1; test < history_test_end(history); test++)
        depths[test] = is_kept_for_proof(&plan, test) ? for_proof : keep;
    keep_newest_runs(&plan);
    keep_censuses(&plan);
    while (!try_plan(&plan))
        continue;

    GPtrArray *changed = g_ptr_array_new();
    *dropped = 0;
    for (guint i = 0; i < runs->len; i++) {
        const RunPlan *run = plan_of(&plan, i);
        if (loses_rows(run)) {
            g_ptr_array_add(changed, run->run);
            *dropped += run->rows - run->kept->len;
        }
    }
    return changed;
}
