#include "ops/query/explain.h"

#include "base/text.h"
#include "model/match/disabled_name.h"
#include "model/match/normal_form.h"
#include "ops/query/entry_lookup.h"

enum { MOST_COMMITS = 100 };

static void story_clear(void *data)
{
    TestStory *story = data;
    facets_free(story->facets);
    g_array_unref(story->results);
    g_ptr_array_unref(story->covering);
    failure_clear(&story->last_failure);
}

static void fix_range_clear(void *range)
{
    g_array_unref(((FixRange *)range)->commits);
}

static void note_fix(Project *project, GArray *fixes, const Cell *cell)
{
    if (cell->state != CELL_PASSING || !cell->failure.run)
        return;
    for (guint i = 0; i < fixes->len; i++) {
        FixRange *known = &g_array_index(fixes, FixRange, i);
        if (known->failure->standing.revision == cell->failure.run->standing.revision &&
            known->first_pass->standing.revision == cell->first_pass->standing.revision) {
            known->cells++;
            return;
        }
    }
    FixRange range = {.failure = cell->failure.run, .first_pass = cell->first_pass, .cells = 1};
    range.commits =
        placing_list_commits(project->placing, range.failure, range.first_pass, MOST_COMMITS, &range.total);
    if (range.commits && range.total)
        g_array_append_val(fixes, range);
    else if (range.commits)
        fix_range_clear(&range);
}

static void find_covering(Project *project, Explanation *explanation, guint32 test, GPtrArray *covering)
{
    const Judgement *judgement = explanation->judgement;
    for (guint i = 0; i < judgement->assessments->len; i++) {
        Assessment *assessment = judgement_at(judgement, i);
        bool covers = false;
        for (guint j = 0; j < assessment->cells->len; j++) {
            const Cell *cell = assessment_cell(assessment, j);
            if (cell->test == test) {
                covers = true;
                note_fix(project, explanation->fixes, cell);
            }
        }
        if (covers)
            g_ptr_array_add(covering, assessment);
    }
}

static bool add_story(Project *project, Explanation *explanation, guint32 test, GError **error)
{
    const History *history = project->history;
    TestStory story = {
        .test = history_test(history, test),
        .results = g_array_new(FALSE, FALSE, sizeof(PastResult)),
        .covering = g_ptr_array_new(),
    };
    if (pull_needs_lacks(explanation->judgement->index, test))
        project_note_unpulled(project);
    Subject newest = {.test = story.test};
    const Row *failed = NULL;
    g_autoptr(TestResults) results = results_in_turn(history, test);
    for (guint i = 0; i < results->count; i++) {
        const Row *result = sighting_result(&results->sightings[i]);
        PastResult past = {.run = results->sightings[i].run, .result = *result};
        g_array_append_val(story.results, past);
        newest = history_subject(history, past.run, result);
        if (outcome_is_failing(result->outcome))
            failed = result;
    }
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    deriver_fill(deriver, &newest);
    story.facets = subject_flatten(&newest);
    find_covering(project, explanation, test, story.covering);
    bool ok = !failed || failure_load(&project->failures, failed->failure, &story.last_failure, error);
    g_array_append_val(explanation->stories, story);
    return ok;
}

static bool fail_unknown_subject(const Project *project, const char *what, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < project->registry->entries->len; i++)
        g_ptr_array_add(known, ((Entry *)project->registry->entries->pdata[i])->id);
    for (guint32 number = 1; number < history_test_end(project->history); number++) {
        const Test *test = history_test(project->history, number);
        if (test->id)
            g_ptr_array_add(known, (char *)(strstr(what, "::") ? test->id : test->name));
    }
    g_ptr_array_add(known, NULL);
    return fail_unknown(error, "entry or test", what, (const char *const *)known->pdata);
}

static guint32 find_in_any_spelling(const History *history, const char *id)
{
    guint32 found = history_find_test(history, id);
    for (guint32 test = 1; !found && test < history_test_end(history); test++) {
        const char *known = history_test(history, test)->id;
        if (known && normal_form_is_same("test", known, id))
            found = test;
    }
    return found;
}

static guint32 find_disabled(const History *history, const char *id)
{
    for (guint32 test = 1; test < history_test_end(history); test++) {
        const char *known = history_test(history, test)->id;
        g_autofree char *plain = known ? disabled_name_plain(known) : NULL;
        if (g_strcmp0(plain, id) == 0)
            return test;
    }
    return 0;
}

static bool explain_tests(Project *project, Explanation *explanation, const char *what, GError **error)
{
    const History *history = project->history;
    g_autofree char *id = test_id_parse(what);
    guint32 exact = history_find_test(history, what);
    if (!exact)
        exact = find_in_any_spelling(history, id);
    if (!exact)
        exact = find_disabled(history, id);
    for (guint32 test = 1; test < history_test_end(history); test++) {
        const char *name = history_test(history, test)->name;
        bool named = exact ? test == exact : name && normal_form_is_same("name", name, what);
        if (named && !add_story(project, explanation, test, error))
            return false;
    }
    return true;
}

Blame explain_age(Project *project, const Entry *entry)
{
    if (entry->dates.added)
        return (Blame){.at = entry->dates.added_at};
    const char *text = entry->source.folder ? NULL : sources_read(project->sources, entry->source.file, NULL);
    return vcs_blame(project_vcs(project), entry->source.file, text, entry->source.telling_line);
}

static bool explain_entry(Project *project, Explanation *explanation, const Entry *entry, GError **error)
{
    const Assessment *assessment = judgement_at(explanation->judgement, entry->index);
    explanation->assessment = assessment;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        note_fix(project, explanation->fixes, cell);
        if (cell->state == CELL_FAILING &&
            !causes_add(explanation->causes, &project->failures, cell->failure.text, cell, error))
            return false;
    }
    causes_sort(explanation->causes);
    /* Blame can take seconds. */
    if (!project_end_reading(project, error))
        return false;
    explanation->age = explain_age(project, entry);
    return true;
}

/* The whole name of a test wins over a part of an id. */
static bool explain_subject(Project *project, Explanation *explanation, const char *what, GError **error)
{
    const Entry *entry = registry_find(project->registry, what);
    if (entry)
        return explain_entry(project, explanation, entry, error);
    if (!explain_tests(project, explanation, what, error))
        return false;
    if (explanation->stories->len)
        return true;
    g_autoptr(GPtrArray) candidates = entry_lookup_candidates(project->registry, what);
    if (!candidates->len)
        return fail_unknown_subject(project, what, error);
    if (candidates->len > 1)
        return entry_lookup_fail_ambiguous(what, candidates, error);
    return explain_entry(project, explanation, candidates->pdata[0], error);
}

Explanation *explain(Project *project, const char *what, GError **error)
{
    if (!project_load_history(project, error))
        return NULL;
    g_autoptr(Explanation) explanation = g_new(Explanation, 1);
    *explanation = (Explanation){
        .judgement = status_judge(project),
        .causes = causes_new(),
        .stories = g_array_new(FALSE, FALSE, sizeof(TestStory)),
        .fixes = g_array_new(FALSE, FALSE, sizeof(FixRange)),
    };
    g_array_set_clear_func(explanation->fixes, fix_range_clear);
    g_array_set_clear_func(explanation->stories, story_clear);
    bool ok = explain_subject(project, explanation, what, error);
    return ok && project_end_reading(project, error) ? g_steal_pointer(&explanation) : NULL;
}

void explanation_free(Explanation *explanation)
{
    judgement_free(explanation->judgement);
    causes_free(explanation->causes);
    g_array_unref(explanation->stories);
    g_array_unref(explanation->fixes);
    g_free(explanation->age.commit);
    g_free(explanation);
}
