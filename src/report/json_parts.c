#include "report/json_parts.h"

#include "base/clock.h"
#include "report/advice.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/phrases.h"

#include <stdio.h>

void json_print(Json *value)
{
    term_progress_end();
    g_autofree char *line = json_printable_line(value);
    puts(line);
}

void json_describe_entry(Json *object, const Entry *entry)
{
    json_set_text(object, "id", entry->id);
    json_set_text(object, "expect", expect_names[entry->expect]);
    json_set_text(object, "reason", entry->notes.reason);
    json_set_text(object, "file", entry->source.file);
    json_set_int(object, "line", entry->source.line);
    if (entry->mark && entry->mark->definition)
        json_set_text(object, "defined_at", entry->mark->definition);
}

static void describe_environment(Json *object, const Environment *environment)
{
    json_set_text(object, "environment", environment->name);
    json_set_text(object, "config", environment->config);
    json_object_object_add(object, "tags", facets_to_json(environment->tags));
}

Json *json_from_environments(const Judgement *judgement)
{
    const GPtrArray *all = environments_all(judgement->index->environments);
    Json *array = json_object_new_array();
    for (guint i = 0; i < all->len; i++) {
        const Environment *environment = all->pdata[i];
        if (!environment->heard_at)
            continue;
        g_autofree char *heard_at = clock_format(environment->heard_at);
        Json *object = json_append_object(array);
        describe_environment(object, environment);
        json_set_text(object, "state", environment_state_names[environment->state]);
        json_set_text(object, "upgraded_to", environment->successor ? environment->successor->name : NULL);
        json_set_text(object, "last_run", heard_at);
    }
    return array;
}

static void add_holdups(Json *array, const Assessment *assessment)
{
    g_autoptr(GArray) holdups = holdups_of(assessment);
    for (guint i = 0; i < holdups->len; i++) {
        const Holdup *holdup = &g_array_index(holdups, Holdup, i);
        g_autofree char *why = phrase_holdup(holdup);
        Json *object = json_append_object(array);
        describe_environment(object, holdup->environment);
        json_set_text(object, "why", why);
    }
}

Json *json_from_assessment(const Project *project, const Judgement *judgement, const Assessment *assessment)
{
    Json *object = json_object_new_object();
    g_autofree char *why = phrase_argument(judgement, assessment);
    g_autofree char *covers = entry_describe(assessment->entry);
    json_describe_entry(object, assessment->entry);
    json_set_text(object, "verdict", verdict_names[assessment->verdict]);
    json_set_int(object, "passing", assessment->passing);
    json_set_int(object, "failing", assessment->failing);
    json_set_int(object, "untested", assessment->untested);
    json_set_bool(object, "dirty", assessment->on_dirty_tree);
    json_set_text(object, "doubt", doubt_name_of(assessment));
    json_set_text(object, "covers", covers);
    json_set_text(object, "why", why);
    add_holdups(json_add_array(object, "held_back_by"), assessment);
    const char *purpose;
    g_autofree char *command = advice_next_command(project, judgement, assessment, &purpose);
    json_set_text(object, "command", command);
    return object;
}

Json *json_from_run(const Run *run)
{
    Json *object = json_object_new_object();
    Json *outcomes = json_object_new_object();
    g_autofree char *at = clock_format(run->times.first);
    guint counts[OUTCOME_COUNT];
    json_object_object_add(object, "number", run->number ? json_object_new_int64(run->number) : NULL);
    json_set_text(object, "name", run->name);
    json_set_text(object, "kind", run_kind_names[run->kind]);
    json_set_text(object, "at", at);
    json_set_text(object, "config", run->config);
    json_object_object_add(object, "tags", facets_to_json(run->tags));
    json_set_text(object, "commit", run->code.commit);
    json_set_text(object, "branch", run->code.branch);
    json_set_bool(object, "dirty", run->code.dirty);
    json_set_bool(object, "lifted", run->lifted);
    json_set_bool(object, "complete", run_is_complete(run));
    json_set_bool(object, "trimmed", run->extent.trimmed);
    json_set_bool(object, "partly_pulled", run->unpulled != NULL);
    json_set_text(object, "broken", run_why_broken(run));
    json_set_int(object, "tests", run_count(run, counts));
    for (int outcome = OUTCOME_SKIP; outcome < OUTCOME_COUNT; outcome++)
        json_set_int(outcomes, outcome_names[outcome], counts[outcome]);
    json_object_object_add(object, "outcomes", outcomes);
    return object;
}

Json *json_from_result(const Test *test, const Result *result)
{
    Json *line = json_object_new_object();
    json_set_text(line, "test", test->id);
    json_set_text(line, "outcome", outcome_names[result->outcome]);
    json_set_amount(line, "duration", result->duration);
    json_set_text(line, "message", result->message);
    json_set_text(line, "text", result->text);
    json_object_object_add(line, "facets", facets_to_json(result->facets));
    for (const MarkName *mark = mark_names; mark->name; mark++)
        if (result->marks & mark->mark)
            json_set_bool(line, mark->name, true);
    return line;
}
