/* Whether an entry may cover tests that a runner did not list. Their failures would be unknown. */
#pragma once

#include "rerun/runner_listing.h"

/* Because the command names only some files or tests. */
bool reach_exceeds_command(const Entry *entry, const RunnerListing *listing, RunnerKind runner);
/* A file that did not load and may have tests under the entry, or NULL. */
const char *reach_find_unloaded_file(const Entry *entry, const RunnerListing *listing);
