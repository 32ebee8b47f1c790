#include "base/clock.h"
#include "report/evidence_phrases.h"
#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/explain_report.h"

static void add_cells(const History *history, const Assessment *assessment, Json *cells)
{
    static const char *const states[] = {
        [CELL_UNTESTED] = "untested", [CELL_FAILING] = "failing", [CELL_PASSING] = "passing"};
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        g_autofree char *why = phrase_cell(cell);
        Json *object = json_append_object(cells);
        json_set_text(object, "test", history_test(history, cell->test)->id);
        json_set_text(object, "config", cell->environment->config);
        json_set_text(object, "environment", cell->environment->name);
        json_object_object_add(object, "tags", facets_to_json(cell->environment->tags));
        json_set_text(object, "state", states[cell->state]);
        json_set_int(object, "streak", cell->streak);
        json_set_int(object, "needed_streak", cell->needed_streak);
        json_set_bool(object, "unstable", cell->stability != STABLE);
        json_set_text(object, "recent", cell->recent);
        json_set_text(object, "why", why);
    }
}

static Json *describe_entry(const ExplainReport *report, const Assessment *assessment)
{
    const History *history = report->project->history;
    const Entry *entry = assessment->entry;
    Json *object = json_from_assessment(report->project, report->explanation->judgement, assessment);
    json_set_text(object, "issue", entry->notes.issue);
    json_set_text(object, "owner", entry->notes.owner);
    json_set_text(object, "added", entry->dates.added);
    const Blame *age = &report->explanation->age;
    g_autofree char *since = age->why_unknown ? NULL : clock_format_day(age->at);
    json_set_text(object, "since", since);
    json_set_text(object, "commit", age->commit);
    json_set_text(object, "expires", entry->dates.expires);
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
        json_object_array_add(entries, json_from_assessment(report->project, report->explanation->judgement,
                                                            story->covering->pdata[i]));
    for (guint i = 0; i < story->results->len; i++) {
        const PastResult *past = &g_array_index(story->results, PastResult, i);
        g_autofree char *at = clock_format(past->run->times.first);
        Json *result = json_append_object(results);
        json_set_int(result, "run", past->run->number);
        json_set_text(result, "at", at);
        json_set_text(result, "config", past->run->config);
        json_object_object_add(result, "tags", facets_to_json(past->run->tags));
        json_set_text(result, "outcome", outcome_names[past->result.outcome]);
    }
    json_set_text(object, "message", story->last_failure.message);
    json_set_text(object, "text", story->last_failure.text);
}

static void describe_fix(const FixRange *range, Json *object)
{
    json_set_text(object, "last_failure", range->failure->code.commit);
    json_set_text(object, "first_pass", range->first_pass->code.commit);
    json_set_int(object, "cells", range->cells);
    json_set_int(object, "commit_count", range->total);
    Json *commits = json_add_array(object, "commits");
    for (guint i = 0; i < range->commits->len; i++) {
        const CommitTitle *title = &g_array_index(range->commits, CommitTitle, i);
        Json *commit = json_append_object(commits);
        json_set_text(commit, "commit", title->id.hex);
        json_set_text(commit, "subject", title->subject);
    }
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
    Json *fixes = json_add_array(root, "fixes");
    for (guint i = 0; i < explanation->fixes->len; i++)
        describe_fix(&g_array_index(explanation->fixes, FixRange, i), json_append_object(fixes));
    json_print(root);
}
