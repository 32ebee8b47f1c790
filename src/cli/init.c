#include "cli/command.h"

#include "base/text.h"
#include "ops/edit/init.h"
#include "report/term.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    const char *path = text_or(invocation->flags.global.registry, REGISTRY_NAME);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    bool has_runner = false;
    if (!init_registry(path, found, &has_runner, error))
        return EXIT_BAD_INPUT;
    term_line(STYLE_PLAIN, "Wrote %s%s", path, found->len ? ", which includes:" : ".");
    for (guint i = 0; i < found->len; i++)
        term_line(STYLE_PLAIN, "  %s", (char *)found->pdata[i]);
    if (has_runner)
        term_line(STYLE_PLAIN, "`unskip verify` will run `python3 -m pytest`; change that under `verify:`.");
    term_newline();
    term_line(STYLE_BOLD, "Next:");
    term_suggest_words(invocation->program->str, "ingest FILE", "store a run's results, such as JUnit XML");
    term_suggest_words(invocation->program->str, found->len ? "status" : "check",
                       found->len ? "see which entries can go" : "see what is unexpected in it");
    return EXIT_FINE;
}

const Command command_init = {
    .name = "init",
    .usage = "",
    .summary = "write a first registry",
    .details = "Writes a commented unskip.yaml, which includes the known skip lists under this folder.",
    .run = run,
};
