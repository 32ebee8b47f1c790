/* The entries that were in place for some runs, each once, and which run had which. */
#pragma once

#include "ops/project.h"

typedef struct PastEntries PastEntries;

/* `runs` are the history's, oldest first. */
PastEntries *past_entries_new(Project *project, const GPtrArray *runs);
void past_entries_free(PastEntries *past);

/* Today's settings and facet rules, with those entries. */
const Registry *past_entries_registry(const PastEntries *past);
/* False if the run did not record its entries, and git cannot tell them. */
bool past_entries_are_known(const PastEntries *past, const Run *run);
/* For an entry of that registry, and a run whose entries are known. */
bool past_entries_had(const PastEntries *past, const Run *run, const Entry *entry);
/* If the regex of a past entry has given up, nobody can mend it. So this forgets that, and takes the runs
 * that had the entry out of `runs`. Gives their number. */
guint past_entries_drop_overrun(const PastEntries *past, GPtrArray *runs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PastEntries, past_entries_free)
