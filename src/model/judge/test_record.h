/* One test with its results, ready to be held against entries. */
#pragma once

#include "model/judge/environments.h"
#include "model/judge/facet_keys.h"
#include "model/match/facet_rules.h"

/* What the records of one history share. */
typedef struct {
    const History *history;
    const Environments *environments;
    const FacetKeys *keys;
    Deriver *deriver;
    bool tags_give_facets; /* a catalog may be joined on a run's tag */
} RecordSource;

/* A sighting in one environment. */
typedef struct {
    const Sighting *sighting;
    const Environment *leg; /* the generation of it in which the run took place */
    Fit fit;
} CellVisit;

typedef struct {
    const RecordSource *source;
    guint32 test;
    TestResults *results; /* by turn, without foreign runs */
    GArray *visits;       /* by environment, and then by turn */

    Facets *remembered;      /* its own properties when it last ran */
    GHashTable *sample_keys; /* the keys of its samples, or NULL if it never had one */
    bool ever_ran, has_properties;
} TestRecord;

TestRecord test_record_open(const RecordSource *source, guint32 test);
/* Without the results of its twins. */
TestRecord test_record_open_alone(const RecordSource *source, guint32 test);
/* Frees the results, and keeps enough for test_record_presume(). */
void test_record_drop_results(TestRecord *record);
void test_record_clear(TestRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestRecord, test_record_clear)

const CellVisit *test_record_visits(const TestRecord *record, const Environment *environment, guint *count);

/* A subject is valid until the next one from the same source. */

Subject test_record_subject(const TestRecord *record, const Run *run, const Row *row);
/* What the test would be in an environment where it has no result. */
Subject test_record_presume(const TestRecord *record, const Environment *environment);
/* The facets that can differ between its results. */
GHashTable *test_record_unsure_keys(const TestRecord *record);
/* Whether the entry may select the test, leaving out `when` and the unsure facets. `open_keys`, which may be
 * NULL, are unknown where they are missing. */
bool test_record_is_selected(const TestRecord *record, const Entry *entry, const Environment *environment,
                             GHashTable *open_keys);
/* Whether the entry is judged sample by sample for this test. */
bool test_record_is_sampled(const TestRecord *record, const Entry *entry);

/* Every sighting of a test or its twins that is not foreign, by turn. */
TestResults *results_in_turn(const History *history, guint32 test);
