#include "report/text/verify_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"
#include "report/text/status_report.h"

#include <stdio.h>

void verify_print_round(guint round, const Run *run)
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
