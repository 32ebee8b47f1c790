#include "report/text/verify_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/status_report.h"

#include <stdio.h>

enum { BAR_WIDTH = 30 };

char *verify_progress_bar(guint done, guint total, guint width)
{
    GString *bar = g_string_new(NULL);
    for (guint i = 0; i < width; i++)
        g_string_append(bar, (guint64)i * total < (guint64)done * width ? "█" : "░");
    return g_string_free(bar, FALSE);
}

void verify_print_progress(void *data G_GNUC_UNUSED, guint round, guint done, guint total)
{
    g_autofree char *bar = verify_progress_bar(done, total, BAR_WIDTH);
    term_progress("Round %u  %s  %u of %u tests", round, bar, done, total);
}

void verify_log_progress(void *data G_GNUC_UNUSED, guint round, guint done, guint total)
{
    static guint last_round;
    static guint last_done;
    if (round != last_round || done != last_done)
        term_message("round %u: %u of %u tests", round, done, total);
    last_round = round;
    last_done = done;
}

bool verify_parse_progress(const char *line, guint *round, guint *done, guint *total)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("\\Aunskip: round (\\d+): (\\d+) of (\\d+) tests", line, G_REGEX_RAW, 0);
    guint *numbers[] = {round, done, total};
    bool found = g_strv_length(parts) > G_N_ELEMENTS(numbers);
    for (size_t i = 0; found && i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = (guint)g_ascii_strtoull(parts[i + 1], NULL, 10);
    return found;
}

void verify_print_round(void *data G_GNUC_UNUSED, guint round, const Run *run)
{
    g_autofree char *counts = phrase_run_counts(run);
    g_autofree char *label = run_label(run);
    term_put(STYLE_BOLD, "Round %u", round);
    term_line(STYLE_PLAIN, ", stored as %s, with %s", label, counts);
    fflush(stdout);
}

/* NULL unless entries were named one by one. */
static GPtrArray *named_assessments(const Project *project, const VerifyOptions *options,
                                    const Verified *verified)
{
    if (!choice_is_by_name(project, &options->choice))
        return NULL;
    GPtrArray *named = g_ptr_array_new();
    for (guint i = 0; i < verified->entries->len; i++)
        g_ptr_array_add(named,
                        judgement_at(verified->judgement, ((Entry *)verified->entries->pdata[i])->index));
    return named;
}

/* Named entries are listed under the counts of the whole registry. */
static StatusReport status_after(Project *project, const VerifyOptions *options, const Verified *verified,
                                 GPtrArray *named)
{
    StatusReport report = {
        .project = project,
        .judgement = verified->judgement,
        .listed = named,
        .verified_config = verified->config,
        .verified_tags = verified->tags,
    };
    if (!named && !choice_is_all(&options->choice)) {
        report.chosen = verified->chosen;
        report.choice = options->choice;
    }
    return report;
}

void verify_print_tests(const GPtrArray *tests)
{
    for (guint i = 0; i < tests->len; i++)
        term_line(STYLE_PLAIN, "%s", (char *)tests->pdata[i]);
}

static void print_plan(Project *project, const Verified *verified)
{
    verify_print_tests(verified->tests);
    g_autofree char *tests = phrase_count(verified->tests->len, "test", "tests");
    term_message("would run %s, with the %s runner", tests,
                 runner_names[project->registry->verify.runner - RUNNER_PYTEST]);
}

void verify_print_text(Project *project, const VerifyOptions *options, const Verified *verified)
{
    if (options->dry_run) {
        print_plan(project, verified);
        return;
    }
    if (!verified->rounds)
        term_line(STYLE_PLAIN, "%s",
                  verified->tests->len ? "No test gave a result." : "There is no test to run.");
    term_newline();
    g_autoptr(GPtrArray) named = named_assessments(project, options, verified);
    StatusReport report = status_after(project, options, verified, named);
    status_print_text(&report);
}

void verify_print_json(Project *project, const VerifyOptions *options, const Verified *verified)
{
    g_autoptr(GPtrArray) named = named_assessments(project, options, verified);
    StatusReport report = status_after(project, options, verified, named);
    g_autoptr(Json) root = status_to_json(&report);
    Json *tests = json_add_array(root, "tests");
    for (guint i = 0; i < verified->tests->len; i++)
        json_object_array_add(tests, json_from_text(verified->tests->pdata[i]));
    json_set_int(root, "rounds", verified->rounds);
    json_print(root);
}
