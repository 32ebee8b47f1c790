#include "ops/edit/prune.h"

#include "cli/command.h"
#include "ops/edit/accept.h"
#include "ops/query/status.h"
#include "ops/sweep/confirmed_prune.h"

#define NOTHING_PROVEN "nothing is proven needless; `unskip status` says what is missing"

static ExitCode run_accept(const Invocation *invocation, Project *project, GError **error)
{
    g_autoptr(Check) check = invocation_check_in_history(invocation, project, error);
    if (!check)
        return EXIT_BAD_INPUT;
    g_autoptr(Proposal) proposal = accept_propose(project, check, error);
    return invocation_carry_out(invocation, proposal, "no test under an entry passed unexpectedly", error);
}

static ExitCode run_confirm(const Invocation *invocation, Project *project, const PruneOptions *options,
                            GError **error)
{
    TestBedOptions bed;
    if (!invocation_test_bed(invocation, &bed, error))
        return EXIT_BAD_INPUT;
    Confirmation confirmation = {0};
    g_autoptr(Proposal) proposal = confirmed_prune(project, options, &bed, &confirmation, error);
    return invocation_carry_out_tried(invocation, proposal, &confirmation, NOTHING_PROVEN, error);
}

static bool check_flags(const Flags *flags, GError **error)
{
    const EditFlags *edit = &flags->edit;
    if (edit->accept && (edit->narrow || edit->demote || edit->force || edit->confirm || flags->query.where))
        return fail(error, "--accept does not go with --narrow, --demote, --force, --confirm or --where");
    if (!edit->accept && (flags->run.complete || (flags->run.tags && !edit->confirm)))
        return fail(error,
                    "--tag and --complete describe the run for --accept; --tag also goes with --confirm");
    if (!edit->confirm && (flags->rerun.jobs || flags->rerun.timeout || flags->rerun.progress))
        return fail(error, "--jobs, --timeout and --progress go with --confirm");
    if (!edit->confirm && flags->rerun.memory)
        return fail(error, "--memory goes with --confirm");
    return true;
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    g_autoptr(Project) project = check_flags(flags, error) ? invocation_project(invocation, error) : NULL;
    if (!project)
        return EXIT_BAD_INPUT;
    if (flags->edit.accept)
        return run_accept(invocation, project, error);
    PruneOptions options = {.choice = {.ids = invocation->arguments, .where = flags->query.where},
                            .narrow = flags->edit.narrow,
                            .demote = flags->edit.demote,
                            .force = flags->edit.force};
    if (flags->edit.confirm)
        return run_confirm(invocation, project, &options, error);
    if (!project_load_history(project, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Judgement) judgement = status_judge(project);
    g_autoptr(Proposal) proposal = prune_propose(project, judgement, &options, error);
    if (proposal && choice_is_by_name(project, &options.choice) && !proposal->made) {
        edit_fail(proposal->edits->pdata[0], error);
        return EXIT_BAD_INPUT;
    }
    return invocation_carry_out(invocation, proposal, NOTHING_PROVEN, error);
}

const Command command_prune = {
    .name = "prune",
    .usage = "[ID...] | --accept [FILE...]",
    .summary = "delete, narrow or demote entries that are proven needless",
    .details = "Prints the patch that deletes the stale entries, or the named ones. With --accept it instead "
               "frees the\n"
               "tests that passed unexpectedly in the files, or in the newest run, in that config "
               "only.\nWith --confirm the freed tests first run the ordinary way, among their "
               "neighbours.\n" CHOICE_HELP,
    .flags = "where write narrow demote force confirm jobs timeout memory progress accept tag complete",
    .formats = "text json",
    .most_arguments = -1,
    .run = run,
};
