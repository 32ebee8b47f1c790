/* pytest, with the plugin written out beside the report so that nothing has to be installed. */
#include "base/text.h"
#include "rerun/runner.h"

static bool prepare(Launch *launch, GError **error)
{
    const RunnerSetup *setup = launch->setup;
    const char *others = g_environ_getenv(launch->plan.environment, "PYTHONPATH");
    g_autofree char *path = g_strjoin(":", launch->scratch->path, text_or(others, NULL), NULL);
    launch_set_variable(launch, "PYTHONPATH", path);
    launch_add(launch, "-p");
    launch_add(launch, "pytest_unskip");
    launch_add(launch, "-p");
    launch_add(launch, "unskip_exit_status");
    launch_add(launch, "-p");
    launch_add(launch, "unskip_garbage");
    launch_add(launch, "--continue-on-collection-errors");
    launch_add(launch, "--unskip-program=%s", setup->program);
    launch_add(launch, "--unskip-registry=%s", setup->registry);
    launch_add_db(launch, "--unskip-db");
    launch_add(launch, "--unskip-lift");
    if (setup->lift_skipif)
        launch_add(launch, "--unskip-lift-skipif");
    for (char **tag = setup->tags; *tag; tag++)
        launch_add(launch, "--unskip-tag=%s", *tag);
    if (!scratch_unpack(launch->scratch, "src/adapters/", error) ||
        !scratch_unpack(launch->scratch, "src/rerun/pytest/", error))
        return false;
    if (!launch->targets) {
        launch_add(launch, "--collect-only");
        launch_add(launch, "--unskip-list=%s", launch->report);
        return true;
    }
    launch_set_variable(launch, "UNSKIP_NO_TEST", launch->targets->len ? NULL : "1");
    g_autofree char *tests = launch_write_tests(launch, runner_test_id, error);
    if (!tests)
        return false;
    launch_add(launch, "--unskip-results=%s", launch->report);
    launch_add(launch, "--unskip-tests=%s", tests);
    return true;
}

const Runner runner_pytest = {
    .prepare = prepare,
    .parse_list = runner_parse_names,
    .refusal = runner_refuse_line_breaks,
    .can_run_no_test = true,
    .exit_advice = "for a coverage threshold, add --no-cov",
    .banner = OWN_LINES_START,
    .step = OWN_LINES_START,
    .steps_in_report = true,
};
