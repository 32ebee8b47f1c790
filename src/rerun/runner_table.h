/* Finds the runner that a registry names. */
#pragma once

#include "rerun/runner.h"

const Runner *runner_of(const VerifySettings *settings);
