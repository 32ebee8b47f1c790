#include "cli/command.h"

#include "base/size.h"
#include "base/text.h"
#include "ops/query/status.h"
#include "report/json_parts.h"
#include "report/term.h"
#include "report/text/confirm_report.h"
#include "report/text/progress_report.h"
#include "report/text/proposal_report.h"

ProjectOptions invocation_project_options(const Invocation *invocation)
{
    return (ProjectOptions){
        .registry_path = invocation->flags.global.registry,
        .db_path = invocation->flags.global.db,
        .notes = invocation->notes,
        .program = invocation->program->str,
        .tells_each_warning = invocation->flags.output.all,
    };
}

Project *invocation_project(const Invocation *invocation, GError **error)
{
    ProjectOptions options = invocation_project_options(invocation);
    Project *project = project_open(&options, error);
    /* The search for leaks needs all to be freed. */
#ifndef __SANITIZE_ADDRESS__
    if (project)
        project->keeps_registry = true;
#endif
    return project;
}

Project *invocation_project_with_history(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project || !project_load_history(project, error))
        return NULL;
    return g_steal_pointer(&project);
}

static bool has_run_flags(const RunOptions *run)
{
    return run->tags || run->name || run->shard || run->at || run->commit || run->branch ||
           run->exit_status || run->complete || run->lifted || run->list;
}

bool invocation_load_runs(const Invocation *invocation, Project *project, const char *const *files,
                          GError **error)
{
    const RunOptions *run = &invocation->flags.run;
    if (!*files && has_run_flags(run))
        return fail(error, "flags such as --tag and --complete describe result files, but none were given");
    return status_load(project, files, run, invocation_progress(), error);
}

Check *invocation_check_in_history(const Invocation *invocation, Project *project, GError **error)
{
    if (*invocation->arguments && !project_load_history(project, error))
        return NULL;
    const Run *run = check_choose_run(project, invocation->arguments, &invocation->flags.run,
                                      invocation_progress(), error);
    return run ? check_run(project, run, error) : NULL;
}

static void print_proposal_json(const Proposal *proposal, const Confirmation *confirmation, bool was_written)
{
    g_autoptr(Json) root = json_object_new_object();
    proposal_add_json(proposal, was_written, root);
    if (confirmation)
        confirmation_add_json(confirmation, root);
    json_print(root);
}

ExitCode invocation_carry_out_tried(const Invocation *invocation, const Proposal *proposal,
                                    const Confirmation *confirmation, const char *if_none, GError **error)
{
    if (!proposal)
        return EXIT_BAD_INPUT;
    const bool undo = false;
    if (invocation->flags.edit.write && !rewrites_apply(proposal->rewrites, undo, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json")) {
        print_proposal_json(proposal, confirmation, invocation->flags.edit.write);
        return EXIT_FINE;
    }
    g_autofree char *tried = confirmation && proposal->made ? confirmation_describe(confirmation) : NULL;
    if (tried)
        term_message("tried the patch: %s", tried);
    proposal_print_text(proposal, invocation->flags.edit.write, if_none);
    return EXIT_FINE;
}

ExitCode invocation_carry_out(const Invocation *invocation, const Proposal *proposal, const char *if_none,
                              GError **error)
{
    return invocation_carry_out_tried(invocation, proposal, NULL, if_none, error);
}

bool invocation_parse_count(const char *text, const char *flag, guint *count, GError **error)
{
    const unsigned most = 1000000;
    guint64 parsed = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, most, &parsed, NULL))
        return fail(error, "bad --%s '%s': give a whole number from 1 to %u", flag, text, most);
    *count = (guint)parsed;
    return true;
}

bool invocation_parse_seconds(const char *text, const char *flag, double *seconds, GError **error)
{
    const double most = 1e7;
    if (!text)
        return true;
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    if (!*end && *seconds > 0 && *seconds < most)
        return true;
    return fail(error, "bad --%s '%s': give a number of seconds above 0", flag, text);
}

bool invocation_test_bed(const Invocation *invocation, TestBedOptions *options, GError **error)
{
    const RerunFlags *flags = &invocation->flags.rerun;
    *options = (TestBedOptions){
        .run = &invocation->flags.run,
        .jobs = 1,
        .lift_skipif = flags->lift_skipif,
        .show_progress = flags->progress ? progress_log : progress_show,
    };
    if (flags->memory && !size_parse(flags->memory, &options->memory, error)) {
        g_prefix_error(error, "bad --memory: ");
        return false;
    }
    return invocation_parse_count(flags->jobs, "jobs", &options->jobs, error) &&
           invocation_parse_seconds(flags->timeout, "timeout", &options->timeout, error);
}

bool invocation_wants(const Invocation *invocation, const char *format)
{
    return g_strcmp0(invocation->flags.output.format, format) == 0;
}

static void show_progress(void *data G_GNUC_UNUSED, guint64 results)
{
    term_progress("reading: %" G_GUINT64_FORMAT " results", results);
}

const Progress *invocation_progress(void)
{
    static const Progress progress = {.update = show_progress};
    return &progress;
}

bool invocation_parse_set(const char *list, const char *what, const char *const *words, unsigned *set,
                          GError **error)
{
    g_auto(GStrv) given = g_strsplit(list, ",", -1);
    *set = 0;
    for (char **word = given; *word; word++) {
        int index = choose_word(what, g_strstrip(*word), words, error);
        if (index < 0)
            return false;
        *set |= 1U << index;
    }
    if (!*given)
        return fail_unknown(error, what, list, words);
    return true;
}

char *invocation_run_words(const Invocation *invocation)
{
    GString *words = g_string_new(NULL);
    for (char **tag = invocation->flags.run.tags; tag && *tag; tag++)
        text_append_argument(words, "--tag", *tag);
    /* Standard input cannot be read a second time. */
    for (const char *const *path = invocation->arguments; *path; path++)
        text_append_argument(words, NULL, g_str_equal(*path, "-") ? "FILE" : *path);
    return g_string_free(words, FALSE);
}
