#include "cli/command.h"

#include "base/text.h"
#include "ops/edit/init.h"
#include "report/text/init_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const char *path = text_or(invocation->flags.global.registry, REGISTRY_NAME);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    bool has_runner = false;
    if (!init_registry(path, found, &has_runner, error))
        return EXIT_BAD_INPUT;
    init_print_text(path, found, has_runner, invocation->program->str);
    return EXIT_FINE;
}

const Command command_init = {
    .name = "init",
    .usage = "",
    .summary = "write a first registry",
    .details = "Writes a commented unskip.yaml, which includes the known skip lists under this folder.",
    .run = run,
};
