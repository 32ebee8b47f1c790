/* A history, prepared for being held against the entries of a registry. */
#pragma once

#include "model/judge/candidates.h"
#include "model/judge/census.h"

typedef struct {
    const Registry *registry;
    const History *history;
    Environments *environments;
    Unpulled *unpulled; /* of the runs that are not foreign */
    FacetKeys keys;
    RecordSource records;
    Candidates candidates;
    Censuses *censuses;
} HistoryIndex;

HistoryIndex *history_index_new(const Registry *registry, const History *history);
void history_index_free(HistoryIndex *index);

/* The entries that might select the test, or NULL. */
static inline const GPtrArray *history_index_candidates(const HistoryIndex *index, guint32 test)
{
    return index->candidates.by_test->pdata[test];
}

static inline TestRecord history_index_record(const HistoryIndex *index, guint32 test)
{
    return test_record_open(&index->records, test);
}

/* Whether the test may exist in the environment, as far as this entry, which may be NULL, is concerned. */
bool history_index_has_cell(const HistoryIndex *index, const TestRecord *record, const Entry *entry,
                            const Environment *environment);
/* The same for any environment of a config. */
bool history_index_has_test(const HistoryIndex *index, const TestRecord *record, const Entry *entry,
                            const char *config);
/* The environments whose proof an entry needs. */
GPtrArray *history_index_environments_of(const HistoryIndex *index, const Entry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HistoryIndex, history_index_free)
