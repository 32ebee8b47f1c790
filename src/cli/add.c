#include "ops/edit/add.h"

#include "cli/command.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    g_autoptr(Filter) filter = filter_parse(flags->query.where, error);
    if (!filter)
        return EXIT_BAD_INPUT;
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    g_autoptr(Check) check = invocation_check_in_history(invocation, project, error);
    if (!check)
        return EXIT_BAD_INPUT;
    AddOptions options = {.reason = flags->edit.reason,
                          .issue = flags->edit.issue,
                          .owner = flags->edit.owner,
                          .into = flags->edit.into,
                          .filter = filter,
                          .cause = flags->edit.cause};
    g_autoptr(Proposal) proposal = add_propose(project, check, &options, error);
    return invocation_carry_out(invocation, proposal, "there is no failure to add an entry for", error);
}

const Command command_add = {
    .name = "add",
    .usage = "--reason TEXT [FILE...]",
    .summary = "write entries for a run's unexpected failures",
    .details =
        "Prints the patch that adds one entry for each cause of the unexpected and changed failures in the\n"
        "files, or in the newest run. The entries cover no other known test. They go to the file that --into "
        "or\n"
        "the registry's add_into names, in that file's own syntax, and else to the registry.",
    .flags = "reason into write where cause issue owner tag",
    .formats = "text json",
    .most_arguments = -1,
    .run = run,
};
