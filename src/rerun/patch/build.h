/* The registry's `verify.build`, which gets a changed list into the programs that have it compiled in. */
#pragma once

#include "rerun/runner.h"

/* Succeeds without `is_built` if it was told to stop. The end of a failed build's output goes to `notes`. */
bool build_run(const RunnerSetup *setup, GPtrArray *notes, bool *is_built, GError **error);
