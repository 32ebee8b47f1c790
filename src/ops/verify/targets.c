#include "ops/verify/targets.h"

#include "base/digest.h"
#include "base/text.h"

enum { WANTED = 1, UNDER_XFAIL = 2 };

GPtrArray *targets_default_entries(const Judgement *judgement)
{
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(judgement, i);
        if (!verdict_is_stale(assessment->verdict) && !assessment->entry->by_design)
            g_ptr_array_add(entries, (Entry *)assessment->entry);
    }
    return entries;
}

static void mark_cells(const Assessment *assessment, const Selection *selection, bool is_chosen,
                       guint8 *marks)
{
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->config != selection->header->config)
            continue;
        if (assessment->entry->expect == EXPECT_XFAIL)
            marks[cell->test] |= UNDER_XFAIL;
        if (is_chosen && (selection->were_named || !assessment_proves(assessment, cell)))
            marks[cell->test] |= WANTED;
    }
}

/* No stored run met the entry's condition, or none had this config, but this one may. */
static void mark_newly_active(const Project *project, const GPtrArray *entries, const Selection *selection,
                              guint8 *marks)
{
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    for (guint32 number = 1; entries->len && number < project->history->tests->len; number++) {
        Subject subject = history_subject(project->history, selection->header, &(Row){number});
        if (!subject.test->id)
            continue;
        deriver_fill(deriver, &subject);
        for (guint i = 0; i < entries->len; i++) {
            const Entry *entry = entries->pdata[i];
            if (entry_applies(entry, &subject) >= (selection->were_named ? TRUTH_UNKNOWN : TRUTH_TRUE))
                marks[number] |= WANTED | (entry->expect == EXPECT_XFAIL ? UNDER_XFAIL : 0);
        }
    }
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

GPtrArray *targets_find(Project *project, const Judgement *judgement, const Selection *selection)
{
    const History *history = project->history;
    const VerifySettings *settings = &project->registry->verify;
    g_autofree guint8 *marks = g_new0(guint8, history->tests->len);
    g_autoptr(GPtrArray) inactive = g_ptr_array_new();
    bool config_is_new = !g_ptr_array_find(judgement->configs, selection->header->config, NULL);
    for (guint i = 0; i < judgement->assessments->len; i++)
        mark_cells(judgement_at(judgement, i), selection, false, marks);
    for (guint i = 0; i < selection->entries->len; i++) {
        const Assessment *assessment =
            judgement_at(judgement, ((Entry *)selection->entries->pdata[i])->index);
        mark_cells(assessment, selection, true, marks);
        if (assessment->misses_narrowly || config_is_new)
            g_ptr_array_add(inactive, (Entry *)assessment->entry);
    }
    mark_newly_active(project, inactive, selection, marks);
    GPtrArray *targets = g_ptr_array_new_with_free_func(target_free);
    for (guint32 number = 1; number < history->tests->len; number++) {
        const Test *test = history_test(history, number);
        if (!(marks[number] & WANTED) || !is_in_shard(test, selection))
            continue;
        const char *refusal =
            runner_of(settings)->refusal ? runner_of(settings)->refusal(settings, test) : NULL;
        if (refusal) {
            project_note(project, "%s is not run: %s", test->id, refusal);
            continue;
        }
        Target *target = g_new(Target, 1);
        *target = (Target){
            {g_strdup(test->id), g_strdup(test->suite), g_strdup(test->name), g_strdup(test->address)},
            marks[number] & UNDER_XFAIL};
        g_ptr_array_add(targets, target);
    }
    return targets;
}

/* Cells are in the order of their tests. */
static guint streak_before(const Assessment *before, const Cell *cell, guint *cursor)
{
    for (; *cursor < before->cells->len && assessment_cell(before, *cursor)->test <= cell->test; ++*cursor) {
        const Cell *old = assessment_cell(before, *cursor);
        if (old->test == cell->test && old->config == cell->config)
            return old->streak;
    }
    return 0;
}

void targets_keep_promising(GPtrArray *targets, const History *history, const Judgement *before,
                            const Judgement *after, const Selection *selection)
{
    g_autofree bool *is_promising = g_new0(bool, history->tests->len);
    for (guint e = 0; e < selection->entries->len; e++) {
        guint index = ((Entry *)selection->entries->pdata[e])->index, cursor = 0;
        const Assessment *assessment = judgement_at(after, index);
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (cell->config == selection->header->config && cell->streak < assessment->needed_streak)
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
