/* ONNX cases, through `unskip reference`. */
#include "rerun/runner.h"

static bool prepare(Launch *launch, GError **error)
{
    const RunnerSetup *setup = launch->setup;
    launch_add(launch, "%s", setup->program);
    launch_add(launch, "--registry=%s", setup->registry);
    launch_add_db(launch, "--db");
    launch_add(launch, "reference");
    if (setup->is_lifted)
        launch_add(launch, "--lifted");
    for (char **tag = setup->tags; *tag; tag++)
        launch_add(launch, "--tag=%s", *tag);
    /* It can name the case that hangs, and keep the subject's failure apart from the reference's. */
    launch_add(launch, "--timeout=%g", setup->timeout);
    launch->plan.stdout_path = launch->report;
    if (!launch->targets) {
        launch_add(launch, "--dry-run");
        return true;
    }
    g_autofree char *tests = launch_write_tests(launch, runner_test_id, error);
    if (!tests)
        return false;
    launch_add(launch, "--tests=%s", tests);
    return true;
}

const Runner runner_reference = {
    .prepare = prepare,
    .parse_list = runner_parse_names,
    .refusal = runner_refuse_line_breaks,
    .banner = OWN_LINES_START,
    .step = OWN_LINES_START,
    .steps_in_report = true,
    .keeps_time = true,
};
