#include "cli/command.h"

#include "base/text.h"
#include "ops/edit/init.h"
#include "report/text/init_report.h"

/* People's comments and layout are in a registry, so the includes are theirs to put there. */
static ExitCode offer_includes(const Invocation *invocation, const char *path, GError **error)
{
    g_autoptr(GPtrArray) lists = init_describe_lists(path, invocation->arguments, error);
    if (!lists)
        return EXIT_BAD_INPUT;
    init_print_includes(path, lists, invocation->program->str);
    return EXIT_FINE;
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    const char *path = text_or(invocation->flags.global.registry, REGISTRY_NAME);
    if (*invocation->arguments && g_file_test(path, G_FILE_TEST_EXISTS))
        return offer_includes(invocation, path, error);
    g_autoptr(Starter) starter = init_registry(path, invocation->arguments, error);
    if (!starter)
        return EXIT_BAD_INPUT;
    starter_note_left_out(starter, invocation->notes);
    init_print_text(path, starter, invocation->program->str);
    return EXIT_FINE;
}

const Command command_init = {
    .name = "init",
    .usage = "[FILE...]",
    .summary = "write a first registry",
    .details =
        "Writes a commented unskip.yaml, which includes the known skip lists under this folder, and says "
        "how\n"
        "to run the tests if it finds a harness, pytest or a CMake build folder.\n"
        "A FILE is a list of your own, or a folder with a file for each test; its description is guessed.\n"
        "If the registry exists, that description is only printed.",
    .most_arguments = -1,
    .run = run,
};
