/* Makes entries for a run's unexpected and changed failures: one for each cause, covering no other test. */
#pragma once

#include "model/match/filter.h"
#include "ops/edit/proposal.h"
#include "ops/query/check.h"

typedef struct {
    const char *reason;
    const char *issue, *owner;       /* may be NULL */
    const Filter *filter;            /* may be NULL */
    const char *cause;               /* text that the cause or its example holds; may be NULL */
    const char *const *whole_causes; /* else the texts of the causes, or NULL */
} AddOptions;

Proposal *add_propose(Project *project, const Check *check, const AddOptions *options, GError **error);
