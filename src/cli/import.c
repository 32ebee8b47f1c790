#include "cli/command.h"

#include "ops/edit/convert.h"
#include "report/text/import_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autofree char *yaml =
        convert_list(invocation->arguments[0], invocation->arguments[1], invocation->flags.edit.config,
                     invocation->flags.edit.expect, invocation->notes, error);
    if (!yaml)
        return EXIT_BAD_INPUT;
    import_print_yaml(yaml);
    return EXIT_FINE;
}

const Command command_import = {
    .name = "import",
    .usage = "FORMAT FILE",
    .summary = "print a foreign skip list as registry YAML",
    .details = "The formats are onnxruntime, torch-mlir, onnxscript, pytorch-onnx, iree, lines,\n"
               "folder, pytest, opinfo, gtest and lit.\n"
               "The output is a whole registry, and can also be included in one.",
    .flags = "config expect",
    .least_arguments = 2,
    .most_arguments = 2,
    .run = run,
};
