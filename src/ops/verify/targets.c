#include "ops/verify/targets.h"

#include "base/digest.h"
#include "base/text.h"
#include "ops/verify/costly_tests.h"

enum { WANTED = 1, UNDER_XFAIL = 2, HAS_STREAK = 4, WAS_TRIED = 8 };
/* The turn of a test before a deadline. */
enum { TURN_NEAR_PROOF, TURN_NEW, TURN_TRIED, TURN_COUNT };

static bool is_named(GHashTable *named, const Entry *entry)
{
    return named && g_hash_table_contains(named, entry);
}

GPtrArray *targets_worth_running(const Judgement *judgement, const GPtrArray *chosen, GHashTable *named)
{
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < chosen->len; i++) {
        Entry *entry = chosen->pdata[i];
        bool is_stale = verdict_is_stale(judgement_at(judgement, entry->index)->verdict);
        if (is_named(named, entry) || (!is_stale && !entry->by_design))
            g_ptr_array_add(entries, entry);
    }
    return entries;
}

static bool is_new_environment(const TestBed *bed)
{
    const GPtrArray *all = environments_all(bed->judgement->index->environments);
    for (guint i = 0; i < all->len; i++)
        if (environment_is_judged(all->pdata[i]) && test_bed_may_be(bed, all->pdata[i]))
            return false;
    return true;
}

static void mark_xfails(const TestBed *bed, const Assessment *assessment, guint8 *marks)
{
    for (guint i = 0; assessment->entry->expect == EXPECT_XFAIL && i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->environment->config == bed->header->config)
            marks[cell->test] |= UNDER_XFAIL;
    }
}

bool targets_fails_at_present(const Cell *cell, const Run *present)
{
    const Run *failure = cell->failure.run;
    return present && cell->state == CELL_FAILING && run_has_same_code(failure, present) &&
           !run_has_other_packages(failure, present);
}

static guint8 marks_of_cell(const Cell *cell)
{
    if (cell->streak)
        return WANTED | HAS_STREAK;
    return cell->newest_run && cell->newest_run->kind == RUN_VERIFY ? WANTED | WAS_TRIED : WANTED;
}

/* In a new environment, whatever its config has not proven is worth a run. */
static void mark_unproven(const TestBed *bed, const Assessment *assessment, const Selection *selection,
                          bool is_new, guint8 *marks)
{
    bool wants_any = false;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        bool is_here = test_bed_may_be(bed, cell->environment);
        bool is_near = is_new ? cell->environment->config == bed->header->config : is_here;
        bool needs_run = selection->only_outdated ? cell_is_outdated(cell) : !cell_is_proven(cell);
        needs_run &= !(is_here && targets_fails_at_present(cell, selection->present));
        if (is_near && (needs_run || is_named(selection->named, assessment->entry))) {
            marks[cell->test] |= marks_of_cell(cell);
            wants_any = true;
        }
    }
    /* The test may have come to apply since. */
    wants_any |= !assessment->cells->len && !selection->only_outdated;
    for (guint i = 0; wants_any && i < assessment->inapplicable_cells->len; i++) {
        const Cell *cell = &g_array_index(assessment->inapplicable_cells, Cell, i);
        if (cell->environment->config == bed->header->config)
            marks[cell->test] |= WANTED | WAS_TRIED;
    }
}

/* No stored run met the entry's condition, or none had this config, but this one may. */
static void mark_newly_active(const TestBed *bed, const GPtrArray *entries, const Selection *selection,
                              guint8 *marks)
{
    const Project *project = bed->project;
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    for (guint32 number = 1; entries->len && number < history_test_end(project->history); number++) {
        Subject subject = history_subject(project->history, bed->header, &(Row){number});
        if (!subject.test->id)
            continue;
        deriver_fill(deriver, &subject);
        for (guint i = 0; i < entries->len; i++) {
            const Entry *entry = entries->pdata[i];
            Truth enough = is_named(selection->named, entry) ? TRUTH_UNKNOWN : TRUTH_TRUE;
            if (entry_applies(entry, &subject) >= enough)
                marks[number] |= WANTED | (entry->expect == EXPECT_XFAIL ? UNDER_XFAIL : 0);
        }
    }
}

/* By name, so that machines whose histories differ still split the tests alike. */
static bool is_in_shard(const TestBed *bed, const Test *test)
{
    guint count = bed->header->extent.shard_count;
    return !count || (guint64)digest_pair(test->id, "") % count + 1 == bed->shard;
}

/* By test number. */
static guint8 *mark_tests(const TestBed *bed, const Selection *selection)
{
    const Judgement *judgement = bed->judgement;
    guint8 *marks = g_new0(guint8, history_test_end(bed->project->history));
    g_autoptr(GPtrArray) inactive = g_ptr_array_new();
    bool is_new = is_new_environment(bed);
    bool config_is_new = !g_ptr_array_find(judgement->configs, bed->header->config, NULL);
    for (guint i = 0; i < judgement->assessments->len; i++)
        mark_xfails(bed, judgement_at(judgement, i), marks);
    for (guint i = 0; i < selection->entries->len; i++) {
        const Assessment *assessment =
            judgement_at(judgement, ((Entry *)selection->entries->pdata[i])->index);
        mark_unproven(bed, assessment, selection, is_new, marks);
        if ((assessment->misses_narrowly || config_is_new) && !selection->only_outdated)
            g_ptr_array_add(inactive, (Entry *)assessment->entry);
    }
    mark_newly_active(bed, inactive, selection, marks);
    return marks;
}

static int turn_of(const TestBed *bed, guint8 marks)
{
    if (!bed->setup.deadline || marks & HAS_STREAK)
        return TURN_NEAR_PROOF;
    return marks & WAS_TRIED ? TURN_TRIED : TURN_NEW;
}

static void add_target(const TestBed *bed, const Selection *selection, const Test *test, guint8 marks,
                       GPtrArray *targets)
{
    if (!is_in_shard(bed, test) ||
        (selection->test_ids && !g_hash_table_contains(selection->test_ids, test->id)))
        return;
    const char *refusal = runner_refusal(bed->setup.settings, test);
    if (refusal) {
        project_note(bed->project, "%s is not run: %s", test->id, refusal);
        return;
    }
    Target *target = target_new(test);
    target->under_xfail = marks & UNDER_XFAIL;
    g_ptr_array_add(targets, target);
}

/* A sweep counts such entries in its summary instead. */
static void drop_costly(const TestBed *bed, const Selection *selection, guint8 *marks)
{
    const Entry *example = NULL;
    guint dropped = 0;
    for (guint32 number = 1; number < history_test_end(bed->project->history); number++) {
        const Entry *costly = marks[number] & WANTED ? costly_entry_of_test(bed, number) : NULL;
        if (!costly)
            continue;
        marks[number] = 0;
        example = costly;
        dropped++;
    }
    if (example && !selection->only_outdated && !bed->options.minds_cost_in_lists)
        project_note(bed->project, "%u costly %s not run unless %s named: %s:%u says '%s'", dropped,
                     text_plural(dropped, "test is", "tests are"),
                     text_plural(dropped, "its mark is", "their marks are"), example->source.file,
                     example->source.line, example->doubt.sign);
}

GPtrArray *targets_find(const TestBed *bed, const Selection *selection)
{
    const History *history = bed->project->history;
    g_autofree guint8 *marks = mark_tests(bed, selection);
    drop_costly(bed, selection, marks);
    GPtrArray *targets = targets_new();
    for (int turn = 0; turn < TURN_COUNT; turn++)
        for (guint32 number = 1; number < history_test_end(history); number++)
            if (marks[number] & WANTED && turn_of(bed, marks[number]) == turn)
                add_target(bed, selection, history_test(history, number), marks[number], targets);
    return targets;
}

/* Cells are in the order of their tests. `cursor` stops at the first cell of this one. */
static guint streak_before(const Assessment *before, const Cell *cell, guint *cursor)
{
    while (*cursor < before->cells->len && assessment_cell(before, *cursor)->test < cell->test)
        (*cursor)++;
    for (guint i = *cursor; i < before->cells->len && assessment_cell(before, i)->test == cell->test; i++) {
        const Cell *old = assessment_cell(before, i);
        if (g_str_equal(old->environment->name, cell->environment->name))
            return old->streak;
    }
    return 0;
}

void targets_keep_promising(GPtrArray *targets, const TestBed *bed, const Judgement *before,
                            const Selection *selection)
{
    const History *history = bed->project->history;
    g_autofree bool *is_promising = g_new0(bool, history_test_end(history));
    for (guint e = 0; e < selection->entries->len; e++) {
        guint index = ((Entry *)selection->entries->pdata[e])->index;
        guint cursor = 0;
        const Assessment *assessment = judgement_at(bed->judgement, index);
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (test_bed_may_be(bed, cell->environment) && cell->streak < cell->needed_streak)
                is_promising[cell->test] |=
                    cell->streak > streak_before(judgement_at(before, index), cell, &cursor);
        }
    }
    for (guint i = targets->len; i-- > 0;) {
        Target *target = targets->pdata[i];
        if (!is_promising[history_find_test(history, target->test.id)] && !target->was_doubted)
            g_ptr_array_remove_index(targets, i);
        else
            target->was_doubted = false;
    }
}
