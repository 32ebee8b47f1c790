#include "cli/command.h"

#include "model/match/regex_overrun.h"
#include "ops/hook/hook_install.h"
#include "report/text/hook_report.h"

enum { ACTION_INSTALL, ACTION_UNINSTALL, ACTION_RUN };

static ExitCode review_commit(const Flags *flags, GError **error)
{
    g_autoptr(Review) review = hook_review(flags->global.registry, flags->global.db);
    if (!regex_overrun_check(error))
        return EXIT_BAD_INPUT;
    hook_print_review(review, flags->output.strict);
    if (review->invalid || review->lifted)
        return EXIT_BAD_INPUT;
    bool blocks = flags->output.strict && review->stale->len && !review->excuse;
    return blocks ? EXIT_FINDINGS : EXIT_FINE;
}

static ExitCode install(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    if (!project)
        return EXIT_BAD_INPUT;
    Installed installed = {0};
    bool ok = hook_install(project, invocation->flags.output.strict, &installed, error);
    if (ok)
        hook_print_installed(&installed);
    g_free(installed.path);
    return ok ? EXIT_FINE : EXIT_BAD_INPUT;
}

static ExitCode uninstall(GError **error)
{
    Installed installed = {0};
    bool ok = hook_uninstall(&installed, error);
    if (ok)
        hook_print_uninstalled(&installed);
    g_free(installed.path);
    return ok ? EXIT_FINE : EXIT_BAD_INPUT;
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    static const char *const actions[] = {"install", "uninstall", "run", NULL};
    switch (choose_word("action", invocation->arguments[0], actions, error)) {
    case ACTION_INSTALL: return install(invocation, error);
    case ACTION_UNINSTALL: return uninstall(error);
    case ACTION_RUN: return review_commit(&invocation->flags, error);
    default: return EXIT_BAD_INPUT;
    }
}

const Command command_hook = {
    .name = "hook",
    .usage = "install|uninstall|run",
    .summary = "the git pre-commit hook",
    .details =
        "`run` judges the staged registry on the stored history, and runs no test. It blocks a commit that\n"
        "makes the registry invalid or holds a list with entries lifted, and warns of stale, expired and\n"
        "passing entries and of changes to masked ops.",
    .flags = "strict",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
