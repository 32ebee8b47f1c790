/* Boils a commit graph down to the commits that matter, so that the judge can ask which contains which. */
#pragma once

#include "model/history/ancestry.h"
#include "ops/proof/commit_graph.h"

/* Gives each commit with `needs_revision` one of its own. */
Ancestry *revisions_number(CommitGraph *graph);
