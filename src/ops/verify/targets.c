#include "ops/verify/targets.h"

#include "base/digest.h"
#include "base/text.h"

enum { WANTED = 1, UNDER_XFAIL = 2 };
enum { UNMASKED_WANTED = 3 };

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

/* A runner may fill in more tags, so a run may land in any environment that its own do not rule out. */
static bool may_run_in(const Run *header, const Environment *environment)
{
    return environment->config == header->config && !facets_clash(header->tags, environment->tags);
}

static bool is_new_environment(const Judgement *judgement, const Run *header)
{
    const GPtrArray *all = environments_all(judgement->index->environments);
    for (guint i = 0; i < all->len; i++)
        if (environment_is_judged(all->pdata[i]) && may_run_in(header, all->pdata[i]))
            return false;
    return true;
}

static void mark_xfails(const Assessment *assessment, const Selection *selection, guint8 *marks)
{
    for (guint i = 0; assessment->entry->expect == EXPECT_XFAIL && i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->environment->config == selection->header->config)
            marks[cell->test] |= UNDER_XFAIL;
    }
}

/* In a new environment, whatever its config has not proven is worth a run. */
static void mark_unproven(const Assessment *assessment, const Selection *selection, bool is_new,
                          guint8 *marks)
{
    const Run *header = selection->header;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        bool is_near =
            is_new ? cell->environment->config == header->config : may_run_in(header, cell->environment);
        bool needs_run = selection->only_outdated ? cell_is_outdated(cell) : !cell_is_proven(cell);
        if (is_near && (needs_run || is_named(selection->named, assessment->entry)))
            marks[cell->test] |= WANTED;
    }
}

/* No stored run met the entry's condition, or none had this config, but this one may. */
static void mark_newly_active(const Project *project, const GPtrArray *entries, const Selection *selection,
                              guint8 *marks)
{
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    for (guint32 number = 1; entries->len && number < history_test_end(project->history); number++) {
        Subject subject = history_subject(project->history, selection->header, &(Row){number});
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

static Target *target_new(const Test *test)
{
    Target *target = g_new0(Target, 1);
    target->test.id = g_strdup(test->id);
    target->test.suite = g_strdup(test->suite);
    target->test.name = g_strdup(test->name);
    target->test.address = g_strdup(test->address);
    return target;
}

static void target_free(void *data)
{
    Test *test = &((Target *)data)->test;
    g_free((char *)test->id);
    g_free((char *)test->suite);
    g_free((char *)test->name);
    g_free((char *)test->address);
    g_free(data);
}

/* By name, so that machines whose histories differ still split the tests alike. */
static bool is_in_shard(const Test *test, const Selection *selection)
{
    return !selection->shard_count ||
           (guint64)digest_pair(test->id, "") % selection->shard_count + 1 == selection->shard;
}

static const char *refusal_of(const VerifySettings *settings, const Test *test)
{
    const Runner *runner = runner_of(settings);
    return runner->refusal ? runner->refusal(settings, test) : NULL;
}

GPtrArray *targets_find(Project *project, const Judgement *judgement, const Selection *selection)
{
    const History *history = project->history;
    const VerifySettings *settings = &project->registry->verify;
    g_autofree guint8 *marks = g_new0(guint8, history_test_end(history));
    g_autoptr(GPtrArray) inactive = g_ptr_array_new();
    bool is_new = is_new_environment(judgement, selection->header);
    bool config_is_new = !g_ptr_array_find(judgement->configs, selection->header->config, NULL);
    for (guint i = 0; i < judgement->assessments->len; i++)
        mark_xfails(judgement_at(judgement, i), selection, marks);
    for (guint i = 0; i < selection->entries->len; i++) {
        const Assessment *assessment =
            judgement_at(judgement, ((Entry *)selection->entries->pdata[i])->index);
        mark_unproven(assessment, selection, is_new, marks);
        if ((assessment->misses_narrowly || config_is_new) && !selection->only_outdated)
            g_ptr_array_add(inactive, (Entry *)assessment->entry);
    }
    mark_newly_active(project, inactive, selection, marks);
    GPtrArray *targets = g_ptr_array_new_with_free_func(target_free);
    for (guint32 number = 1; number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        if (!(marks[number] & WANTED) || !is_in_shard(test, selection))
            continue;
        const char *refusal = refusal_of(settings, test);
        if (refusal) {
            project_note(project, "%s is not run: %s", test->id, refusal);
            continue;
        }
        Target *target = target_new(test);
        target->under_xfail = marks[number] & UNDER_XFAIL;
        g_ptr_array_add(targets, target);
    }
    return targets;
}

GPtrArray *targets_find_unmasked(const Project *project, const Judgement *judgement)
{
    const History *history = project->history;
    g_autofree bool *is_masked = g_new0(bool, history_test_end(history));
    for (guint e = 0; e < judgement->assessments->len; e++) {
        const Assessment *assessment = judgement_at(judgement, e);
        for (guint i = 0; i < assessment->cells->len; i++)
            is_masked[assessment_cell(assessment, i)->test] = true;
    }
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 number = 1; number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        if (test->id && !is_masked[number] && !refusal_of(&project->registry->verify, test))
            g_array_append_val(numbers, number);
    }
    GPtrArray *targets = g_ptr_array_new_with_free_func(target_free);
    guint count = MIN(numbers->len, UNMASKED_WANTED);
    for (guint i = 0; i < count; i++) {
        guint32 number = g_array_index(numbers, guint32, i * (numbers->len / count));
        g_ptr_array_add(targets, target_new(history_test(history, number)));
    }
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

void targets_keep_promising(GPtrArray *targets, const History *history, const Judgement *before,
                            const Judgement *after, const Selection *selection)
{
    g_autofree bool *is_promising = g_new0(bool, history_test_end(history));
    for (guint e = 0; e < selection->entries->len; e++) {
        guint index = ((Entry *)selection->entries->pdata[e])->index;
        guint cursor = 0;
        const Assessment *assessment = judgement_at(after, index);
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (may_run_in(selection->header, cell->environment) && cell->streak < cell->needed_streak)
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
