/* Which runner a command line starts. */
#pragma once

#include "model/match/verify_settings.h"

/* Paths are from the working directory. RUNNER_NONE if it cannot tell. */
RunnerKind command_kind_of(const char *const *words);
