/* What one cell's results say about one entry: the evidence rules of docs/verdicts.md. */
#pragma once

#include "model/history/timeline.h"
#include "model/match/entry.h"
#include "model/match/facet_rules.h"

/* How many results decide whether a cell is unstable, and how long a streak a `flaky` entry needs. */
enum { STABILITY_WINDOW = 30 };

typedef enum { CELL_UNTESTED, CELL_FAILING, CELL_PASSING } CellState;

/* Why a cell has no evidence. */
typedef enum {
    GAP_NEVER_RAN,
    GAP_SKIPPED,
    GAP_MASKED_SINCE,
    GAP_BEFORE_ADDED,
    GAP_UNKNOWN,
    GAP_NEEDS_LIFTED,
    GAP_NEEDS_STRICT,
    GAP_STRICT_FAILURE,
    GAP_DOUBTFUL,
    GAP_SAMPLES_CUT_SHORT,
} Gap;

typedef struct {
    guint32 test;
    const char *config;
    CellState state;
    Gap gap;
    const char *missing_key; /* for GAP_UNKNOWN; may be NULL */
    guint streak;
    bool unstable;
    bool on_dirty_tree; /* a pass of the streak ran on uncommitted changes */
    bool newest_fails;  /* the newest result fails, and the entry is not false for it */
    bool crashed;       /* one of its failures was a crash, a hang or another error */
    guint failures_since_crash;
    guint32 failure;                   /* of the newest failing result */
    char recent[STABILITY_WINDOW + 1]; /* oldest first: P passed, F failed, M both */
} Cell;

/* One test, ready to be held against entries. */
typedef struct {
    const History *history;
    Deriver *deriver;
    guint32 test;
    const Sighting *sightings;
    guint count;
    Facets *remembered;      /* its own properties when it last ran */
    GHashTable *sample_keys; /* the keys of its samples, or NULL if it never had one */
    bool ever_ran, has_properties;
} TestRecord;

/* `run_keys` are the facets that describe a run rather than a test. */
TestRecord test_record_open(const Timeline *timeline, Deriver *deriver, guint32 test, GHashTable *run_keys);
void test_record_clear(TestRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestRecord, test_record_clear)

/* The subject of one of the test's results, valid until the record's next subject. */
Subject test_record_subject(const TestRecord *record, const Run *run, const Row *row);
/* Whether the entry is judged sample by sample for this test. */
bool test_record_is_sampled(const TestRecord *record, const Entry *entry);

typedef enum { COVERAGE_NO_RESULTS, COVERAGE_NONE, COVERAGE_SOME } Coverage;

/* Fills `cell` from the test's results in `config`, and tells whether the entry may apply to any. */
Coverage evidence_weigh(const TestRecord *record, const Entry *entry, const char *config, Cell *cell);

/* Whether no relaxed check was in force for this result. */
bool subject_is_strict(const Subject *subject);
