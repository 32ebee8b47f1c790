/* `prune --confirm`: proposes as `prune` does, and keeps only the edits that hold when they are tried. */
#pragma once

#include "ops/edit/prune.h"
#include "ops/sweep/confirm.h"

/* Also fails if a named entry gives no ground for an edit. */
Proposal *confirmed_prune(Project *project, const PruneOptions *options, const TestBedOptions *bed_options,
                          Confirmation *confirmation, GError **error);
