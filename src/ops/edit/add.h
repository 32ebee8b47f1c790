/* Makes entries for a run's unexpected and changed failures, covering no other test. In YAML there is one for
 * each cause. */
#pragma once

#include "model/match/filter.h"
#include "ops/edit/proposal.h"
#include "ops/query/check.h"

typedef struct {
    const char *reason;
    const char *issue, *owner;       /* may be NULL */
    const char *into;                /* an included file; NULL for `add_into`, or else the main registry */
    const Filter *filter;            /* may be NULL */
    const char *cause;               /* text that the cause or its example holds; may be NULL */
    const char *const *whole_causes; /* else the texts of the causes, or NULL */
} AddOptions;

Proposal *add_propose(Project *project, const Check *check, const AddOptions *options, GError **error);
