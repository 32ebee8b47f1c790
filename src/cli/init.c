#include "cli/command.h"

#include "base/text.h"
#include "ops/edit/init.h"
#include "report/text/init_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const char *path = text_or(invocation->flags.global.registry, REGISTRY_NAME);
    g_autoptr(Starter) starter = init_registry(path, error);
    if (!starter)
        return EXIT_BAD_INPUT;
    init_print_text(path, starter, invocation->program->str);
    return EXIT_FINE;
}

const Command command_init = {
    .name = "init",
    .usage = "",
    .summary = "write a first registry",
    .details = "Writes a commented unskip.yaml, which includes the known skip lists under this folder, and "
               "says how\n"
               "to run the tests if it finds a harness, pytest or a CMake build folder.",
    .run = run,
};
