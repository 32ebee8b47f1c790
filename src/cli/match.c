#include "cli/command.h"

#include "base/text.h"
#include "model/match/regex_overrun.h"
#include "ops/query/match.h"
#include "report/text/match_report.h"

#include <stdio.h>

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    g_autoptr(Lookup) lookup = lookup_new(project, &invocation->flags.run, error);
    if (!lookup)
        return EXIT_BAD_INPUT;
    g_autofree char *line = NULL;
    size_t capacity = 0;
    for (unsigned number = 1; getline(&line, &capacity, stdin) >= 0; number++) {
        const char *question = text_skip_bom(g_strstrip(line));
        g_auto(Answer) answer = {0};
        if (!*question)
            continue;
        if (!lookup_answer(lookup, question, &answer, error)) {
            error_locate(error, "standard input", number);
            return EXIT_BAD_INPUT;
        }
        if (!regex_overrun_check(error))
            return EXIT_BAD_INPUT;
        if (invocation_wants(invocation, "json"))
            match_print_json(&answer);
        else
            match_print_text(&answer);
        /* A harness may wait for this answer before it asks again. */
        fflush(stdout);
    }
    return EXIT_FINE;
}

const Command command_match = {
    .name = "match",
    .usage = "< TESTS",
    .summary = "tell a harness which entries apply to its tests",
    .details =
        "Reads one test a line (suite::name or a pytest node id), and answers each with one line.\n"
        "A line may also be JSON, to give facets: {\"test\": ..., \"facets\": {...}, \"sample\": {...}}.\n"
        "The line {\"tags\": {...}} adds tags; its JSON answer lists the tags that entries and runs use.",
    .flags = "tag",
    .formats = "text json",
    .run = run,
};
