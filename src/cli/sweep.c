#include "cli/sharing.h"

#include "base/clock.h"
#include "ops/edit/commit.h"
#include "report/text/sweep_report.h"

static bool parse_budget(const char *text, double *seconds, GError **error)
{
    if (!text)
        return true;
    *seconds = clock_parse_span(text);
    return *seconds > 0 || fail(error, "bad --budget '%s': give a time such as 90s, 20m or 1h30m", text);
}

static bool check_can_commit(Project *project, GError **error)
{
    g_autoptr(GPtrArray) files = registry_list_paths(project->registry);
    return commit_check_possible(project, files, error);
}

static bool carry_out(const EditFlags *flags, SweepReport *report, char **commit, GError **error)
{
    const Proposal *proposal = report->swept->proposal;
    /* A signal can still come after the trial, during the last build. */
    if (children_stop_signal())
        return true;
    report->was_written = flags->write || flags->commit;
    if (!flags->commit) {
        const bool undo = false;
        return !flags->write || rewrites_apply(proposal->rewrites, undo, error);
    }
    g_autofree char *message = sweep_commit_message(report);
    bool ok = commit_rewrites(report->project->project, proposal->rewrites, message, commit, error);
    report->commit = *commit;
    return ok;
}

static SweepProject *open_project(const Invocation *invocation, GError **error)
{
    SweepProjectOptions options = {
        .project = invocation_project_options(invocation),
        .paths = invocation->arguments,
        .command = (const char *const *)invocation->test_command,
        .build = invocation->flags.rerun.build,
    };
    g_autoptr(SweepProject) project = sweep_project_open(&options, error);
    if (!project || (invocation->flags.edit.commit && !check_can_commit(project->project, error)))
        return NULL;
    return g_steal_pointer(&project);
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    SweepOptions options = {
        .choice = {.where = flags->query.where, .paths = invocation->arguments},
        .claims.is_complete = flags->run.complete,
        .show_round = sweep_print_round,
    };
    if (!invocation_test_bed(invocation, &options.bed, error) ||
        !parse_budget(flags->rerun.budget, &options.budget, error))
        return EXIT_BAD_INPUT;
    g_autoptr(SweepProject) project = open_project(invocation, error);
    g_autoptr(Remote) remote = NULL;
    if (!project || !sharing_open_if_asked(invocation, project->project, &remote, error))
        return EXIT_BAD_INPUT;
    options.bed.access = JOURNAL_REFUSE;
    options.bed.minds_cost_in_lists = true;
    options.bed.folder = project->has_own_command ? "." : NULL;
    options.claims.is_teams_command = !project->has_own_command && !project->starter;
    sweep_print_plan(project);
    g_auto(Swept) swept = {0};
    SweepReport report = {.project = project, .options = &options, .swept = &swept};
    g_autofree char *commit = NULL;
    if (!sweep_run(project->project, &options, &swept, error) ||
        !carry_out(&flags->edit, &report, &commit, error))
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        sweep_print_json(&report);
    else
        sweep_print_text(&report);
    return sharing_push(project->project, remote, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_sweep = {
    .name = "sweep",
    .usage = "[PATH...] [-- COMMAND...]",
    .summary = "find the skips that can go, prove it, and print a patch that has been tried",
    .details =
        "Runs masked tests with their entries deleted until they are proven or fail, and then tries the "
        "patch\n"
        "among their neighbours. It needs no registry. COMMAND runs the tests, and only those that it "
        "selects\n"
        "are run. A PATH limits it to the entries or tests there; without a registry, it may be a list of\n"
        "your own, whose description is guessed.\n"
        "The patch goes to standard output, and the rest to standard error. Exits 0 if it could run.",
    .flags =
        "write commit-edits where budget jobs timeout memory shard tag build complete progress push remote",
    .formats = "text json",
    .most_arguments = -1,
    .takes_command = true,
    .run = run,
};
