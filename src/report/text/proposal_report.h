/* A proposed or written edit. */
#pragma once

#include "ops/edit/proposal.h"

/* The patch is the data, unless it was written; then what was done is. */
void proposal_print_text(const Proposal *proposal, bool was_written, const char *if_none);
void proposal_print_patch(const Proposal *proposal);
void proposal_add_json(const Proposal *proposal, bool was_written, Json *root);

typedef enum { SUMMARY_PLANNED, SUMMARY_DONE } SummaryTense;

/* "remove 3 entries and narrow 1", or "removed ...". */
char *proposal_summary(const Proposal *proposal, SummaryTense tense);
