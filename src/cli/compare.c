#include "cli/command.h"

#include "report/text/compare_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Comparison) comparison =
        compare_paths(invocation->arguments[0], invocation->arguments[1], &invocation->flags.compare, error);
    if (!comparison)
        return EXIT_BAD_INPUT;
    if (invocation_wants(invocation, "json"))
        compare_print_json(comparison);
    else
        compare_print_text(comparison);
    return comparison->mismatch ? EXIT_FINDINGS : EXIT_FINE;
}

const Command command_compare = {
    .name = "compare",
    .usage = "EXPECTED ACTUAL",
    .summary = "compare a backend's tensors with the reference's",
    .details =
        "Takes two .npy or ONNX .pb files, or two folders of them. Checks the number of outputs, then\n"
        "dtypes, shapes and values, and exits 1 on a mismatch. Floats agree when\n"
        "|actual - expected| <= atol + rtol * |expected|; integers, booleans and strings must be equal.",
    .flags = "rtol atol no-dtype no-shape mismatch-fraction",
    .formats = "text json",
    .least_arguments = 2,
    .most_arguments = 2,
    .run = run,
};
