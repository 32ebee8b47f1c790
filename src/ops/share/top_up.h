/* Fetches results that an earlier pull left out of stored runs. */
#pragma once

#include "ops/share/ledger.h"
#include "ops/share/pulled.h"

typedef struct {
    Project *project;
    Remote *remote; /* one that cannot select gives whole runs */
    const Holdings *holdings;
    Pulled *pulled;
} TopUp;

typedef bool RunTest(const Ledger *ledger, const Run *run);

/* Takes all the results of the partly pulled runs that `is_chosen` accepts. It may be NULL, for all. */
bool top_up_whole_runs(const TopUp *top_up, RunTest *is_chosen, GError **error);
/* Takes the results that the registry's verdicts lack. It may load the project's history. */
bool top_up_for_verdicts(const TopUp *top_up, GError **error);
