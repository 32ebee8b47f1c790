#include "model/judge/trim.h"

#include "model/judge/survey.h"

typedef struct {
    History *history;
    const Registry *registry;
    guint keep;
    bool *is_whole; /* by run index: it loses nothing */
    guint *depths;  /* by test: how many results that ran each of its cells keeps */
} Plan;

static void keep_newest_runs(Plan *plan)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = plan->history->runs->len; i-- > 0;) {
        const Run *run = history_run(plan->history, i);
        guint newer = GPOINTER_TO_UINT(g_hash_table_lookup(seen, run->config));
        plan->is_whole[i] |= newer < plan->keep;
        /* `verify` makes many small runs, which must not push the real ones out. */
        g_hash_table_insert(seen, (char *)run->config,
                            GUINT_TO_POINTER(newer + (run->kind == RUN_RESULTS && !run->foreign)));
    }
}

static void keep_census(Plan *plan, const Survey *survey, const Entry *entry)
{
    for (guint i = 0; i < survey->configs->len; i++) {
        int census = survey_census(survey, entry, survey->configs->pdata[i]);
        if (census >= 0)
            plan->is_whole[census] = true;
    }
}

static void plan_depths(Plan *plan)
{
    g_autoptr(Survey) survey = survey_new(plan->registry, plan->history);
    g_autoptr(Entry) any_skip = entry_new(EXPECT_SKIP, "", 0);
    keep_census(plan, survey, NULL);
    keep_census(plan, survey, any_skip);
    guint under_entry = MAX(MAX(plan->keep, STABILITY_WINDOW), plan->registry->policy.min_passes);
    for (guint32 test = 1; test < plan->history->tests->len; test++)
        plan->depths[test] = survey->candidates->pdata[test] ? under_entry : plan->keep;
}

/* Whether a sighting that did not run is the one that voids the passes before it. */
static bool starts_a_mask(const History *history, const Sighting *first, const Sighting *sighting)
{
    const Run *run = sighting_run(history, sighting);
    while (sighting-- > first) {
        const Run *earlier = sighting_run(history, sighting);
        if (earlier->config == run->config && !earlier->lifted && earlier->kind != RUN_LIST)
            return outcome_ran(sighting_result(history, sighting)->outcome);
    }
    return false;
}

typedef struct {
    guint seen, ran; /* newer sightings of the cell that count for HEAD */
} Newer;

static void copy_kept_rows(const Plan *plan, const Timeline *timeline, guint32 test, GArray **kept)
{
    const History *history = plan->history;
    g_autoptr(GHashTable) by_config = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    guint count;
    const Sighting *first = timeline_of(timeline, test, &count);
    for (const Sighting *sighting = first + count; sighting-- > first;) {
        const Run *run = sighting_run(history, sighting);
        Newer *newer = g_hash_table_lookup(by_config, run->config);
        if (!newer)
            g_hash_table_insert(by_config, (char *)run->config, newer = g_new0(Newer, 1));
        guint span;
        const Row *rows = sighting_rows(history, sighting, &span);
        bool ran = outcome_ran(rows_worst(rows, span)->outcome);
        bool matters =
            ran || !newer->seen || plan->depths[test] == G_MAXUINT || starts_a_mask(history, first, sighting);
        if (kept[sighting->run_index] && matters && newer->ran < plan->depths[test])
            g_array_append_vals(kept[sighting->run_index], rows, span);
        newer->seen += !run->foreign;
        newer->ran += ran && !run->foreign;
    }
}

/* By run index: the rows that stay, or NULL for a run that stays whole. */
static GArray **choose_rows(const Plan *plan)
{
    const History *history = plan->history;
    GArray **kept = g_new0(GArray *, history->runs->len + 1);
    for (guint i = 0; i < history->runs->len; i++)
        kept[i] = plan->is_whole[i] ? NULL : g_array_new(FALSE, FALSE, sizeof(Row));
    g_autoptr(Timeline) timeline = timeline_new_with_foreign(history);
    for (guint32 test = 1; test < history->tests->len; test++)
        copy_kept_rows(plan, timeline, test, kept);
    return kept;
}

static bool loses_rows(const Run *run, const GArray *kept)
{
    return kept && (kept->len < run->rows->len || !kept->len);
}

static Judgement *judge_trimmed(const Plan *plan, GArray **kept)
{
    History view = *plan->history;
    g_autoptr(GPtrArray) runs = view.runs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < plan->history->runs->len; i++) {
        if (kept[i] && !kept[i]->len)
            continue;
        Run *run = g_memdup2(history_run(plan->history, i), sizeof(Run));
        run->trimmed |= loses_rows(run, kept[i]);
        run->rows = kept[i] ? kept[i] : run->rows;
        g_ptr_array_add(runs, run);
    }
    return judgement_new(plan->registry, &view);
}

static bool protect_cells(Plan *plan, const Assessment *assessment)
{
    bool grew = false;
    for (guint i = 0; i < assessment->cells->len; i++) {
        guint *depth = &plan->depths[assessment_cell(assessment, i)->test];
        grew |= *depth != G_MAXUINT;
        *depth = G_MAXUINT;
    }
    return grew;
}

/* Returns whether the verdicts held. If not, the plan now keeps more. */
static bool try_plan(Plan *plan, const Judgement *before, GArray **kept)
{
    g_autoptr(Judgement) after = judge_trimmed(plan, kept);
    bool held = true, grew = false;
    for (guint i = 0; i < before->assessments->len; i++) {
        const Assessment *old = judgement_at(before, i), *new = judgement_at(after, i);
        if (old->verdict == new->verdict && old->passing == new->passing && old->failing == new->failing &&
            old->untested == new->untested)
            continue;
        held = false;
        grew |= protect_cells(plan, old);
        grew |= protect_cells(plan, new);
    }
    if (!held && !grew) {
        plan->keep *= 2;
        keep_newest_runs(plan);
    }
    return held;
}

static void free_rows(GArray **kept, guint count)
{
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&kept[i], g_array_unref);
    g_free(kept);
}

GPtrArray *history_trim(History *history, const Registry *registry, guint keep)
{
    guint run_count = history->runs->len;
    g_autofree bool *is_whole = g_new0(bool, run_count + 1);
    g_autofree guint *depths = g_new0(guint, history->tests->len);
    Plan plan = {history, registry, keep, is_whole, depths};
    keep_newest_runs(&plan);
    plan_depths(&plan);
    g_autoptr(Judgement) before = judgement_new(registry, history);
    GArray **kept;
    while (!try_plan(&plan, before, kept = choose_rows(&plan)))
        free_rows(kept, run_count);

    GPtrArray *changed = g_ptr_array_new();
    for (guint i = run_count; i-- > 0;) {
        Run *run = history_run(history, i);
        if (!loses_rows(run, kept[i]))
            continue;
        g_array_unref(run->rows);
        run->rows = g_steal_pointer(&kept[i]);
        run->trimmed = true;
        g_ptr_array_add(changed, run);
        if (!run->rows->len)
            g_ptr_array_add(history->retired, g_ptr_array_steal_index(history->runs, i));
    }
    free_rows(kept, run_count);
    return changed;
}
