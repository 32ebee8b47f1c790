#include "base/clock.h"
#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/advice.h"
#include "report/text/explain_report.h"

static void add_cells(const History *history, const Assessment *assessment, Json *cells)
{
    static const char *const states[] = {
        [CELL_UNTESTED] = "untested", [CELL_FAILING] = "failing", [CELL_PASSING] = "passing"};
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        g_autofree char *why = phrase_cell(assessment, cell);
        Json *object = json_append_object(cells);
        json_set_text(object, "test", history_test(history, cell->test)->id);
        json_set_text(object, "config", cell->config);
        json_set_text(object, "state", states[cell->state]);
        json_set_int(object, "streak", cell->streak);
        json_set_bool(object, "unstable", cell->unstable);
        json_set_text(object, "recent", cell->recent);
        json_set_text(object, "why", why);
    }
}

static Json *describe_entry(const ExplainReport *report, const Assessment *assessment)
{
    const History *history = report->project->history;
    const Entry *entry = assessment->entry;
    const char *purpose;
    g_autofree char *command =
        advice_next_command(report->project, report->explanation->judgement, assessment, &purpose);
    Json *object = json_from_assessment(history, report->explanation->judgement, assessment);
    json_set_text(object, "issue", entry->notes.issue);
    json_set_text(object, "owner", entry->notes.owner);
    json_set_text(object, "added", entry->dates.added);
    const Blame *age = &report->explanation->age;
    g_autofree char *since = age->why_unknown ? NULL : clock_format_day(age->at);
    json_set_text(object, "since", since);
    json_set_text(object, "commit", age->commit);
    json_set_text(object, "expires", entry->dates.expires);
    json_set_text(object, "command", command);
    add_cells(history, assessment, json_add_array(object, "cells"));
    Json *causes = json_add_array(object, "causes");
    for (guint i = 0; i < report->explanation->causes->groups->len; i++) {
        const Cause *cause = report->explanation->causes->groups->pdata[i];
        Json *group = json_append_object(causes);
        json_set_text(group, "cause", cause->text);
        json_set_int(group, "count", cause->members->len);
    }
    return object;
}

static void describe_story(const ExplainReport *report, const TestStory *story, Json *object)
{
    json_set_text(object, "test", story->test->id);
    json_object_object_add(object, "facets", facets_to_json(story->facets));
    Json *entries = json_add_array(object, "entries");
    Json *results = json_add_array(object, "history");
    for (guint i = 0; i < story->covering->len; i++)
        json_object_array_add(entries,
                              json_from_assessment(report->project->history, report->explanation->judgement,
                                                   story->covering->pdata[i]));
    for (guint i = 0; i < story->results->len; i++) {
        const PastResult *past = &g_array_index(story->results, PastResult, i);
        g_autofree char *at = clock_format(past->run->at);
        Json *result = json_append_object(results);
        json_set_int(result, "run", past->run->number);
        json_set_text(result, "at", at);
        json_set_text(result, "config", past->run->config);
        json_set_text(result, "outcome", outcome_names[past->result->outcome]);
    }
    json_set_text(object, "message", story->last_failure.message);
    json_set_text(object, "text", story->last_failure.text);
}

void explain_print_json(const ExplainReport *report)
{
    const Explanation *explanation = report->explanation;
    g_autoptr(Json) root = json_object_new_object();
    json_object_object_add(root, "entry",
                           explanation->assessment ? describe_entry(report, explanation->assessment) : NULL);
    Json *tests = json_add_array(root, "tests");
    for (guint i = 0; i < explanation->stories->len; i++)
        describe_story(report, &g_array_index(explanation->stories, TestStory, i), json_append_object(tests));
    json_print(root);
}
