#include "cli/command.h"

#include "base/text.h"
#include "ops/query/match.h"
#include "report/json_parts.h"
#include "report/term.h"

#include <stdio.h>

static void describe_relaxation(Json *object, const Relaxation *relax)
{
    Json *settings = json_object_new_object();
    json_set_bool(settings, "dtype", !relax->ignore_dtype);
    json_set_bool(settings, "shape", !relax->ignore_shape);
    json_set_amount(settings, "rtol", relax->rtol);
    json_set_amount(settings, "atol", relax->atol);
    json_set_amount(settings, "mismatch_fraction", relax->mismatch_fraction);
    json_object_object_add(object, "relax", settings);
}

static void describe_test(Json *line, const Answer *answer)
{
    json_set_text(line, "test", answer->test);
    Json *entries = json_add_array(line, "entries"), *unknown = json_add_array(line, "unknown");
    for (guint i = 0; i < answer->entries->len; i++) {
        const Entry *entry = answer->entries->pdata[i];
        Json *object = json_append_object(entries);
        json_describe_entry(object, entry);
        json_set_bool(object, "by_design", entry->by_design);
        if (entry->expect == EXPECT_RELAX)
            describe_relaxation(object, &entry->relax);
    }
    for (guint i = 0; i < answer->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(answer->doubts, Doubt, i);
        Json *object = json_append_object(unknown);
        json_describe_entry(object, doubt->entry);
        json_set_text(object, "missing", doubt->missing_key);
    }
}

static void print_test(const Answer *answer)
{
    term_put(STYLE_PLAIN, "%s:%s", answer->test,
             answer->entries->len || answer->doubts->len ? "" : " no entry");
    for (guint i = 0; i < answer->entries->len; i++) {
        const Entry *entry = answer->entries->pdata[i];
        term_put(STYLE_WARN, "%s %s %s", i ? ";" : "", expect_names[entry->expect], entry->id);
    }
    for (guint i = 0; i < answer->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(answer->doubts, Doubt, i);
        term_put(STYLE_DIM, "%s unknown for %s", i || answer->entries->len ? ";" : "", doubt->entry->id);
        if (doubt->missing_key)
            term_put(STYLE_DIM, " (no facet '%s')", doubt->missing_key);
    }
    term_newline();
}

static void add_texts(Json *object, const char *key, const GPtrArray *texts)
{
    Json *array = json_add_array(object, key);
    for (guint i = 0; i < texts->len; i++)
        json_object_array_add(array, json_from_text(texts->pdata[i]));
}

static void describe_setting(Json *line, const Setting *setting)
{
    json_object_object_add(line, "tags", facets_to_json(setting->tags));
    add_texts(line, "configs", setting->configs);
    add_texts(line, "facets", setting->named_keys);
    add_texts(line, "condition_facets", setting->condition_keys);
}

static void print_json(const Answer *answer)
{
    g_autoptr(Json) line = json_object_new_object();
    if (answer->test)
        describe_test(line, answer);
    else
        describe_setting(line, &answer->setting);
    if (answer->number)
        json_object_object_add(line, "number", json_object_get(answer->number));
    json_print(line);
}

static void print_setting(const Setting *setting)
{
    g_autofree char *tags = facets_describe(setting->tags);
    term_put(STYLE_PLAIN, "%s", tags);
    term_newline();
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_autoptr(Lookup) lookup = project ? lookup_new(project, &invocation->flags.run, error) : NULL;
    g_autofree char *line = NULL;
    size_t capacity = 0;
    for (unsigned number = 1; lookup && getline(&line, &capacity, stdin) >= 0; number++) {
        const char *question = text_skip_bom(g_strstrip(line));
        g_auto(Answer) answer = {0};
        if (!*question)
            continue;
        if (!lookup_answer(lookup, question, &answer, error)) {
            error_locate(error, "standard input", number);
            return EXIT_BAD_INPUT;
        }
        if (invocation_wants(invocation, "json"))
            print_json(&answer);
        else if (answer.test)
            print_test(&answer);
        else
            print_setting(&answer.setting);
        /* A harness may wait for this answer before it asks again. */
        fflush(stdout);
    }
    return lookup ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_match = {
    .name = "match",
    .usage = "< TESTS",
    .summary = "tell a harness which entries apply to its tests",
    .details =
        "Reads one test a line (suite::name or a pytest node id), and answers each with one line.\n"
        "A line may also be JSON, to give facets: {\"test\": ..., \"facets\": {...}, \"sample\": {...}}.\n"
        "The line {\"tags\": {...}} adds tags; its JSON answer lists the facets that entries name.",
    .flags = "tag",
    .formats = "text json",
    .run = run,
};
