/* Near misses of a facet's value, such as `op: scatter_reduce` where tests have ScatterReduce. */
#pragma once

#include "model/judge/history_index.h"

typedef struct ValueSpellings ValueSpellings;

ValueSpellings *value_spellings_new(const HistoryIndex *index);
void value_spellings_free(ValueSpellings *spellings);

/* Names a value of the entry that no test has, although one has it in another spelling; or gives NULL. */
char *value_spellings_explain(ValueSpellings *spellings, const Entry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueSpellings, value_spellings_free)
