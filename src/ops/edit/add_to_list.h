/* Writes entries for failed tests into a foreign list. */
#pragma once

#include "ops/edit/addition_check.h"
#include "ops/edit/proposal.h"

/* A test that the list cannot mask without masking another is left out, with the reason. */
Proposal *add_to_list(const AdditionGoal *goal, const Account *list, const char *reason, GError **error);
