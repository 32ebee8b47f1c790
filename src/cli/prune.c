#include "ops/edit/prune.h"

#include "cli/command.h"
#include "ops/edit/accept.h"
#include "ops/query/status.h"

static ExitCode run_accept(const Invocation *invocation, Project *project, GError **error)
{
    g_autoptr(Check) check = invocation_check_in_history(invocation, project, error);
    if (!check)
        return EXIT_BAD_INPUT;
    g_autoptr(Proposal) proposal = accept_propose(project, check, error);
    return invocation_carry_out(invocation, proposal, "no test under an entry passed unexpectedly", error);
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    if (flags->edit.accept &&
        (flags->edit.narrow || flags->edit.demote || flags->edit.force || flags->query.where)) {
        error_set(error, "--accept does not go with --narrow, --demote, --force or --where");
        return EXIT_BAD_INPUT;
    }
    if (!flags->edit.accept && (flags->run.tags || flags->run.complete)) {
        error_set(error, "--tag and --complete describe the run for --accept");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (project && flags->edit.accept)
        return run_accept(invocation, project, error);
    if (!project || !project_load_history(project, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Judgement) judgement = status_judge(project);
    PruneOptions options = {.choice = {.ids = invocation->arguments, .where = flags->query.where},
                            .narrow = flags->edit.narrow,
                            .demote = flags->edit.demote,
                            .force = flags->edit.force};
    g_autoptr(Proposal) proposal = prune_propose(project, judgement, &options, error);
    if (proposal && choice_is_by_name(project, &options.choice) && !proposal->made) {
        edit_fail(proposal->edits->pdata[0], error);
        return EXIT_BAD_INPUT;
    }
    return invocation_carry_out(invocation, proposal,
                                "nothing is proven needless; `unskip status` says what is missing", error);
}

const Command command_prune = {
    .name = "prune",
    .usage = "[ID...] | --accept [FILE...]",
    .summary = "delete, narrow or demote entries that are proven needless",
    .details = "Prints the patch that deletes the stale entries, or the named ones. With --accept it instead "
               "frees the\n"
               "tests that passed unexpectedly in the files, or in the newest run, in that config "
               "only.\n" CHOICE_HELP,
    .flags = "where write narrow demote force accept tag complete",
    .formats = "text json",
    .most_arguments = -1,
    .run = run,
};
