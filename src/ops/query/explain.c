#include "ops/query/explain.h"

#include "base/text.h"

static void story_clear(void *data)
{
    TestStory *story = data;
    facets_free(story->facets);
    g_array_unref(story->results);
    g_ptr_array_unref(story->covering);
    failure_clear(&story->last_failure);
}

static void find_covering(const Judgement *judgement, guint32 test, GPtrArray *covering)
{
    for (guint i = 0; i < judgement->assessments->len; i++) {
        Assessment *assessment = judgement_at(judgement, i);
        guint cell = 0;
        while (cell < assessment->cells->len && assessment_cell(assessment, cell)->test != test)
            cell++;
        if (cell < assessment->cells->len)
            g_ptr_array_add(covering, assessment);
    }
}

static bool add_story(Project *project, Explanation *explanation, const Timeline *timeline, guint32 test,
                      GError **error)
{
    const History *history = project->history;
    TestStory story = {history_test(history, test), NULL, g_array_new(FALSE, FALSE, sizeof(PastResult)),
                       g_ptr_array_new()};
    Subject newest = {.test = story.test};
    const Row *failed = NULL;
    guint count;
    for (const Sighting *sighting = timeline_of(timeline, test, &count); count--; sighting++) {
        PastResult past = {sighting_run(history, sighting), sighting_result(history, sighting)};
        g_array_append_val(story.results, past);
        newest = history_subject(history, past.run, past.result);
        failed = outcome_is_failing(past.result->outcome) ? past.result : failed;
    }
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    deriver_fill(deriver, &newest);
    story.facets = subject_flatten(&newest);
    find_covering(explanation->judgement, test, story.covering);
    bool ok = !failed || failure_load(&project->failures, failed->failure, &story.last_failure, error);
    g_array_append_val(explanation->stories, story);
    return ok;
}

static bool fail_unknown_subject(const Project *project, const char *what, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < project->registry->entries->len; i++)
        g_ptr_array_add(known, ((Entry *)project->registry->entries->pdata[i])->id);
    for (guint32 number = 1; number < project->history->tests->len; number++) {
        const Test *test = history_test(project->history, number);
        if (test->id)
            g_ptr_array_add(known, (char *)(strstr(what, "::") ? test->id : test->name));
    }
    g_ptr_array_add(known, NULL);
    return fail_unknown(error, "entry or test", what, (const char *const *)known->pdata);
}

static bool explain_tests(Project *project, Explanation *explanation, const char *what, GError **error)
{
    const History *history = project->history;
    g_autoptr(Timeline) timeline = timeline_new(history);
    g_autofree char *id = test_id_parse(what);
    guint32 exact =
        history_find_test(history, what) ? history_find_test(history, what) : history_find_test(history, id);
    for (guint32 test = 1; test < history->tests->len; test++) {
        bool named = exact ? test == exact : g_strcmp0(history_test(history, test)->name, what) == 0;
        if (named && !add_story(project, explanation, timeline, test, error))
            return false;
    }
    return explanation->stories->len || fail_unknown_subject(project, what, error);
}

Blame explain_age(Project *project, const Entry *entry)
{
    if (entry->dates.added)
        return (Blame){.at = entry->dates.added_at};
    return vcs_blame(project_vcs(project), entry->source.file,
                     sources_read(project->sources, entry->source.file, NULL), entry->source.telling_line);
}

static bool explain_entry(Project *project, Explanation *explanation, const Entry *entry, GError **error)
{
    const Assessment *assessment = explanation->assessment =
        judgement_at(explanation->judgement, entry->index);
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->state == CELL_FAILING &&
            !causes_add(explanation->causes, &project->failures, cell->failure, cell, error))
            return false;
    }
    causes_sort(explanation->causes);
    explanation->age = explain_age(project, entry);
    return true;
}

Explanation *explain(Project *project, const char *what, GError **error)
{
    if (!project_load_history(project, error))
        return NULL;
    g_autoptr(Explanation) explanation = g_new(Explanation, 1);
    *explanation = (Explanation){
        status_judge(project), NULL, {0}, causes_new(), g_array_new(FALSE, FALSE, sizeof(TestStory))};
    g_array_set_clear_func(explanation->stories, story_clear);
    const Entry *entry = registry_find(project->registry, what);
    bool ok = entry ? explain_entry(project, explanation, entry, error)
                    : explain_tests(project, explanation, what, error);
    return ok ? g_steal_pointer(&explanation) : NULL;
}

void explanation_free(Explanation *explanation)
{
    judgement_free(explanation->judgement);
    causes_free(explanation->causes);
    g_array_unref(explanation->stories);
    g_free(explanation->age.commit);
    g_free(explanation);
}
