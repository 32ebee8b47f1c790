#include "cli/command.h"

#include "base/text.h"
#include "ops/match.h"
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

static void print_json(const Answer *answer)
{
    g_autoptr(Json) line = json_object_new_object();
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
    json_print(line);
}

static void print_text(const Answer *answer)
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
        (invocation_wants(invocation, "json") ? print_json : print_text)(&answer);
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
        "A line may also be JSON, to give facets: {\"test\": ..., \"facets\": {...}, \"sample\": {...}}.",
    .flags = "tag",
    .formats = "text json",
    .run = run,
};
