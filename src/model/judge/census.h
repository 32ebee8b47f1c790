/* Which tests exist where. A census is a complete run whose omissions can be trusted. */
#pragma once

#include "model/judge/test_record.h"

typedef struct Censuses Censuses;

/* What a complete run reports under skip entries. A harness that drops such tests could not have made it. */
typedef struct {
    bool any;
    bool deselected; /* one under an entry whose list is said to leave its tests out */
} SkipsShown;

/* `shows_skips` is by run index. */
Censuses *censuses_new(const History *history, const Environments *environments,
                       const SkipsShown *shows_skips);
void censuses_free(Censuses *censuses);

/* Whether there is a complete list without a config, which stands for configs that have no complete run. */
bool censuses_have_common_list(const Censuses *censuses);
/* The newest census of the environment, or a list that stands for it, that would show the tests under this
 * entry. The entry and the answer may be NULL. */
const Run *census_newest(Censuses *censuses, const Entry *entry, const Environment *environment);
/* The same, but NULL if it is from before the entry. */
const Run *census_for(Censuses *censuses, const Entry *entry, const Environment *environment);
/* A newer run that was given as complete, but looks cut short; or NULL. */
const Run *census_cut_short(Censuses *censuses, const Environment *environment);

/* False once that census shows the test to be gone. */
bool census_has_cell(Censuses *censuses, const TestRecord *record, const Entry *entry,
                     const Environment *environment);
