#include "rerun/runner_table.h"

const Runner *runner_of(const VerifySettings *settings)
{
    static const Runner *const runners[] = {
        [RUNNER_PYTEST] = &runner_pytest,
        [RUNNER_GTEST] = &runner_gtest,
        [RUNNER_LIT] = &runner_lit,
        [RUNNER_CTEST] = &runner_ctest,
        [RUNNER_REFERENCE] = &runner_reference,
        [RUNNER_COMMAND] = &runner_command,
        [RUNNER_UNITTEST] = &runner_unittest,
    };
    return runners[settings->runner];
}

const char *runner_refusal(const VerifySettings *settings, const Test *test)
{
    const Runner *runner = runner_of(settings);
    return runner->refusal ? runner->refusal(settings, test) : NULL;
}
