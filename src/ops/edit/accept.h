/* Chooses the edits that free exactly the tests which passed unexpectedly in one run, in its environment. */
#pragma once

#include "ops/edit/proposal.h"
#include "ops/query/check.h"

/* The run is in the project's history, beside the stored ones. */
Proposal *accept_propose(Project *project, const Check *check, GError **error);
