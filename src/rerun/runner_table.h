/* Finds the runner that a registry names. */
#pragma once

#include "rerun/runner.h"

const Runner *runner_of(const VerifySettings *settings);
/* NULL, or why the runner cannot be asked for this test. */
const char *runner_refusal(const VerifySettings *settings, const Test *test);
