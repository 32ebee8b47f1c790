/* What the rows of one test in one run say about an entry. */
#pragma once

#include "model/judge/cell.h"
#include "model/judge/test_record.h"

typedef struct {
    bool covered;
    bool passed, failed, mixed, crashed;
    bool blocked;    /* something that the entry covers is not proven, so passes beside it are not enough */
    bool discredits; /* a failure that does not count against the entry, but casts doubt on its passes */
    bool any_failure;
    bool inapplicable;    /* with the entry lifted, the test's own body skipped something that it covers */
    bool lost_properties; /* a failure escapes the entry only for want of properties that it once had */
    Gap gap;
    const char *missing_key;
    guint32 failure;
} RunReading;

/* Reads the cells of one test in turn, and the sightings of each oldest first. */
typedef struct {
    const TestRecord *record;
    const Entry *entry;
    bool sampled;
    bool heeds_tags;
    const Facets *usual; /* the properties with which the entry last applied */
    /* Most results have the same facets as the one before. */
    const char *cached_config;
    const Facets *cached_tags;
    Row cached_row;
    Truth cached_truth;
    bool cached_strict;
} CellReader;

CellReader cell_reader_start(const TestRecord *record, const Entry *entry);
void cell_reader_begin_cell(CellReader *reader);
RunReading cell_reader_read(CellReader *reader, const Sighting *sighting);

/* Whether no relaxed check was in force for this result. */
bool subject_is_strict(const Subject *subject);
