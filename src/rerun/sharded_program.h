/* Lists the tests of a googletest program, of which lit lists only shards. */
#pragma once

#include "rerun/runner.h"

/* Gives the tests under the names that lit will report. */
bool sharded_program_list(const ShardedProgram *program, const RunnerSetup *lit, TestFound found, void *data,
                          GError **error);
