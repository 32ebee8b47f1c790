#include "cli/command.h"

#include "base/file.h"
#include "ops/hook/hook_install.h"
#include "report/term.h"
#include "report/text/hook_report.h"

enum { ACTION_INSTALL, ACTION_UNINSTALL, ACTION_RUN };

static ExitCode review_commit(const Flags *flags)
{
    g_autoptr(Review) review = hook_review(flags->global.registry, flags->global.db);
    hook_print_review(review, flags->output.strict);
    return review->invalid                                                 ? EXIT_BAD_INPUT
           : flags->output.strict && review->stale->len && !review->excuse ? EXIT_FINDINGS
                                                                           : EXIT_FINE;
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    int action = choose_word("action", invocation->arguments[0],
                             (const char *const[]){"install", "uninstall", "run", NULL}, error);
    if (action == ACTION_RUN)
        return review_commit(&invocation->flags);
    g_autoptr(Project) project = action == ACTION_INSTALL ? invocation_project(invocation, error) : NULL;
    Installed installed = {0};
    bool ok = project ? hook_install(project, invocation->flags.output.strict, &installed, error)
                      : action == ACTION_UNINSTALL && hook_uninstall(&installed, error);
    g_autofree char *whole = installed.path, *path = ok ? path_tidy(whole) : NULL;
    if (ok && project)
        term_line(STYLE_PLAIN, "Installed %s.%s", path,
                  installed.has_other ? " The hook that was there runs first." : "");
    else if (ok)
        term_line(STYLE_PLAIN,
                  !installed.changed    ? "unskip's hook is not installed as %s."
                  : installed.has_other ? "Put the earlier %s back."
                                        : "Removed %s.",
                  path);
    return EXIT_FINE;
}

const Command command_hook = {
    .name = "hook",
    .usage = "install|uninstall|run",
    .summary = "the git pre-commit hook",
    .details =
        "`run` judges the staged registry on the stored history, and runs no test. It blocks a commit that "
        "makes\n"
        "the registry invalid, and warns of stale, expired and passing entries and of changes to masked ops.",
    .flags = "strict",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
