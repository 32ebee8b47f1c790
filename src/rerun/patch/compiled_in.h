/* A list that a googletest program does not read may still be inside it. */
#pragma once

#include "rerun/runner.h"

/* Whether the command's program holds the entry's "Suite.Case". googletest itself keeps the two apart. */
bool compiled_in_has_entry(const RunnerSetup *setup, const Entry *entry);
