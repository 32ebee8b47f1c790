#include "cli/command.h"

#include "base/file.h"
#include "ops/edit/convert.h"
#include "report/text/import_report.h"

static ExitCode convert(const Invocation *invocation, GError **error)
{
    const char *const *words = invocation->arguments;
    const EditFlags *flags = &invocation->flags.edit;
    if (!words[1] || words[2]) {
        error_set(error, "a format takes one file; usage: unskip import FORMAT FILE");
        return EXIT_BAD_INPUT;
    }
    g_autofree char *yaml =
        convert_list(words[0], words[1], flags->config, flags->expect, invocation->notes, error);
    if (!yaml)
        return EXIT_BAD_INPUT;
    import_print_yaml(yaml);
    return EXIT_FINE;
}

static ExitCode preview_lists(const Invocation *invocation, GError **error)
{
    const Flags *flags = &invocation->flags;
    if (flags->edit.config || flags->edit.expect) {
        error_set(error, "--config and --expect are for `unskip import FORMAT FILE`");
        return EXIT_BAD_INPUT;
    }
    const char *list = invocation->arguments[0];
    const char *const *results = list ? invocation->arguments + 1 : invocation->arguments;
    g_autoptr(ListPreview) preview = list_preview_open(invocation_project_options(invocation), list, error);
    if (!preview || !invocation_load_runs(invocation, preview->project, results, error))
        return EXIT_BAD_INPUT;
    list_preview_judge(preview);
    if (!project_end_reading(preview->project, error))
        return EXIT_BAD_INPUT;
    import_print_preview(preview, flags->output.all ? IMPORT_ALL_LINES : IMPORT_FIRST_LINES);
    for (guint i = 0; i < preview->lists->len; i++)
        if (list_preview_is_wrong(preview, &g_array_index(preview->lists, PreviewedList, i)))
            return EXIT_FINDINGS;
    return EXIT_FINE;
}

/* A checkout may well have a folder with a format's name. A word that is neither is likelier a misspelt
 * format than a file, if it has no dot or slash. */
static bool starts_with_format(const char *const *words)
{
    if (!words[0])
        return false;
    if (convert_knows_format(words[0]))
        return words[1] || file_is_absent(words[0]);
    return words[1] && !words[2] && file_is_absent(words[0]) && !strpbrk(words[0], "./");
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    if (starts_with_format(invocation->arguments))
        return convert(invocation, error);
    return preview_lists(invocation, error);
}

const Command command_import = {
    .name = "import",
    .usage = "[FILE [RESULTS...]] | FORMAT FILE",
    .summary = "show what is read from a skip list, or print it as registry YAML",
    .details =
        "Shows the entries of the list in FILE, or of each included list, and how many of them match a test "
        "in\n"
        "the history or in RESULTS. A list that no registry includes is read as `init` would describe it.\n"
        "Exits 1 if so few entries match that a description looks wrong.\n"
        "With FORMAT, prints the list as a whole registry, which can also be included in one.\n"
        "The formats are onnxruntime, torch-mlir, onnxscript, pytorch-onnx, iree, lines, folder, pytest,\n"
        "opinfo, gtest, lit, chromium, cudf, cuml, keras, mesa, migraphx, onnx-backend, openvino,\n"
        "pytorch-dynamo, tensorrt-llm, torch-xpu-ops, tvm, pattern, data and strings.\n"
        "The last three need a description, so they work only in a registry.",
    .flags = "all tag list config expect",
    .most_arguments = -1,
    .run = run,
};
