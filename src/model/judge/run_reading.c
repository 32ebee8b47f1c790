#include "model/judge/run_reading.h"

bool subject_is_strict(const Subject *subject)
{
    const char *strict = subject_get(subject, "strict");
    return strict && g_ascii_strcasecmp(strict, "true") == 0;
}

/* Whether a run's tags can change what its results mean for the entry. */
static bool heeds_tags(const RecordSource *source, const Entry *entry)
{
    GHashTable *unsure = source->keys->unsure;
    for (guint i = 0; i < entry->keys->len; i++)
        if (g_hash_table_contains(unsure, entry->keys->pdata[i]))
            return true;
    return source->tags_give_facets || g_hash_table_contains(unsure, "strict");
}

CellReader cell_reader_start(const TestRecord *record, const Entry *entry)
{
    return (CellReader){
        .record = record,
        .entry = entry,
        .sampled = test_record_is_sampled(record, entry),
        .heeds_tags = heeds_tags(record->source, entry),
        .usual = record->remembered,
    };
}

void cell_reader_begin_cell(CellReader *reader)
{
    reader->usual = reader->record->remembered;
}

static void block(RunReading *reading, Gap gap)
{
    reading->blocked = true;
    reading->gap = gap;
}

/* Such a failure may be due to the strict check alone. */
static bool is_too_strict(const Entry *entry, bool strict)
{
    return strict && entry->expect != EXPECT_RELAX;
}

static void read_failure(const Entry *entry, const Row *row, bool strict, RunReading *reading)
{
    if (entry->expect == EXPECT_RELAX && !strict) {
        block(reading, GAP_NEEDS_STRICT);
        reading->discredits = true;
    } else if (is_too_strict(entry, strict)) {
        /* The same test may have been judged a second time, with its check relaxed. A sample never is. */
        reading->blocked |= (row->marks & MARK_SAMPLE) != 0;
        reading->gap = GAP_STRICT_FAILURE;
    } else {
        reading->failed = true;
        reading->mixed |= (row->marks & MARK_MIXED) != 0;
        reading->crashed |= row->marks & MARK_CRASH || row->outcome == OUTCOME_ERROR;
        reading->failure = row->failure;
    }
}

/* pytest reports an expected failure for a test that pytest.xfail() or `run=False` has kept from running. */
static bool was_stopped_by_mark(const Entry *entry, const Run *run, const Row *row)
{
    if (run->lifted || row->outcome != OUTCOME_XFAIL)
        return false;
    if (!entry->mark)
        return entry->expect == EXPECT_SKIP && entry_is_shown(entry, SHOWN_AS_XFAIL);
    return entry->mark->form == MARK_CALLED || entry->expect == EXPECT_SKIP;
}

/* The test may also have skipped itself. Taking that for a failure errs on the side of keeping the entry. */
static bool is_failure_shown_as_skip(const Entry *entry, const Row *row)
{
    return row->outcome == OUTCOME_SKIP && entry->expect != EXPECT_SKIP &&
           entry_is_shown(entry, SHOWN_AS_SKIP);
}

/* Where the list is in force, its harness skips the test, or complains that it has passed. */
static bool passed_without_its_list(const Entry *entry, const Run *run, const Row *row)
{
    if (!entry_holds_in_some_runs(entry) || row->outcome != OUTCOME_PASS)
        return false;
    return entry->expect != EXPECT_SKIP || !run->lifted;
}

static void read_row(const CellReader *reader, const Run *run, const Row *row, Truth truth, bool strict,
                     RunReading *reading)
{
    const Entry *entry = reader->entry;
    bool failing =
        outcome_is_failing(row->outcome) || row->marks & MARK_MIXED || is_failure_shown_as_skip(entry, row);
    if (truth == TRUTH_FALSE)
        return;
    reading->covered = true;
    if (was_stopped_by_mark(entry, run, row)) {
        block(reading, GAP_SKIPPED);
        return;
    }
    reading->any_failure |= failing;
    if (row_is_inapplicable(row) && run->lifted && !failing) {
        reading->inapplicable = true;
        if (!reading->blocked)
            reading->gap = GAP_SKIPPED;
    } else if (truth == TRUTH_UNKNOWN) {
        reading->gap = GAP_UNKNOWN;
        reading->blocked |= failing || !outcome_ran(row->outcome);
        reading->discredits |= failing && !is_too_strict(entry, strict);
    } else if (failing) {
        read_failure(entry, row, strict, reading);
    } else if (!outcome_ran(row->outcome)) {
        block(reading, GAP_SKIPPED);
    } else if (row->marks & MARK_AMBIGUOUS) {
        block(reading, GAP_AMBIGUOUS);
    } else if (row->marks & MARK_CACHED) {
        block(reading, GAP_CACHED);
    } else if (row->marks & MARK_DOUBTFUL) {
        block(reading, run->extent.broken ? GAP_BROKEN_RUN : GAP_DOUBTFUL);
    } else if (passed_without_its_list(entry, run, row)) {
        block(reading, GAP_NOT_IN_FORCE);
    } else if (entry->expect == EXPECT_RELAX && !strict) {
        block(reading, GAP_NEEDS_STRICT);
    } else if (entry->expect == EXPECT_SKIP && (reader->sampled || entry->in_part) && !run->lifted) {
        block(reading, GAP_NEEDS_LIFTED);
    } else {
        reading->passed = true;
    }
}

static void read_samples(const CellReader *reader, const Run *run, const Row *result, const Row *end,
                         RunReading *reading)
{
    Subject parent = test_record_subject(reader->record, run, result);
    for (const Row *sample = result + 1; sample < end; sample++) {
        Subject subject = history_sample_subject(reader->record->source->history, &parent, sample);
        Truth truth = entry_applies(reader->entry, &subject);
        if (truth == TRUTH_UNKNOWN)
            reading->missing_key = entry_missing_key(reader->entry, &subject);
        read_row(reader, run, sample, truth, subject_is_strict(&subject), reading);
    }
    /* The test broke off by itself, so samples that the entry covers may never have run. */
    bool broke_off = outcome_is_failing(result->outcome) && !(result->marks & MARK_FROM_SAMPLES);
    if (broke_off && entry_applies(reader->entry, &parent) != TRUTH_FALSE) {
        block(reading, GAP_SAMPLES_CUT_SHORT);
        reading->covered = true;
        reading->discredits |= !is_too_strict(reader->entry, subject_is_strict(&parent));
    }
}

/* A test can fail before it records the properties that an entry is about. */
static void check_lost_properties(const CellReader *reader, const Run *run, const Row *row,
                                  RunReading *reading)
{
    Subject subject = test_record_subject(reader->record, run, row);
    subject.layers[LAYER_REMEMBERED] = NULL;
    const char *missing_key = entry_missing_key(reader->entry, &subject);
    subject.layers[LAYER_REMEMBERED] = reader->usual;
    deriver_fill(reader->record->source->deriver, &subject);
    if (missing_key && entry_applies(reader->entry, &subject) != TRUTH_FALSE) {
        block(reading, GAP_UNKNOWN);
        reading->missing_key = missing_key;
        reading->lost_properties = true;
        reading->discredits = true;
    }
}

static bool is_cached(const CellReader *reader, const Run *run, const Row *row)
{
    if (reader->cached_config != run->config || reader->cached_row.facets != row->facets ||
        reader->cached_row.outcome != row->outcome)
        return false;
    return !reader->heeds_tags || facets_equal(reader->cached_tags, run->tags);
}

static void read_result(CellReader *reader, const Run *run, const Row *row, RunReading *reading)
{
    if (!is_cached(reader, run, row) || reader->cached_truth == TRUTH_UNKNOWN) {
        Subject subject = test_record_subject(reader->record, run, row);
        reader->cached_config = run->config;
        reader->cached_tags = run->tags;
        reader->cached_row = *row;
        reader->cached_truth = entry_applies(reader->entry, &subject);
        reader->cached_strict = subject_is_strict(&subject);
        if (reader->cached_truth == TRUTH_UNKNOWN)
            reading->missing_key = entry_missing_key(reader->entry, &subject);
    }
    if (reader->cached_truth == TRUTH_TRUE && row->facets)
        reader->usual = history_facets(reader->record->source->history, row->facets);
    else if (reader->cached_truth == TRUTH_FALSE && reader->usual && outcome_is_failing(row->outcome))
        check_lost_properties(reader, run, row, reading);
    read_row(reader, run, row, reader->cached_truth, reader->cached_strict, reading);
}

static bool contradicts(const Facets *some, const Facets *others)
{
    FACETS_EACH (facet, some)
        if (g_strcmp0(facets_get(some, facet.key), facets_get(others, facet.key)) != 0)
            return true;
    return false;
}

/* A failed attempt records fewer properties than the retry that passes, so the two were not folded. */
static bool was_retried(const History *history, const Row *rows, guint count)
{
    for (const Row *failure = rows; failure < rows + count; failure++) {
        if (failure->marks & MARK_SAMPLE || !outcome_is_failing(failure->outcome))
            continue;
        for (const Row *pass = rows; pass < rows + count; pass++)
            if (!(pass->marks & (MARK_SAMPLE | MARK_DOUBTFUL)) && outcome_is_passing(pass->outcome) &&
                !contradicts(history_facets(history, failure->facets), history_facets(history, pass->facets)))
                return true;
    }
    return false;
}

RunReading cell_reader_read(CellReader *reader, const Sighting *sighting)
{
    RunReading reading = {0};
    const Row *end = sighting->rows + sighting->count;
    for (const Row *result = sighting->rows, *next; result < end; result = next) {
        next = row_skip_samples(result, end);
        if (reader->sampled && next > result + 1)
            read_samples(reader, sighting->run, result, next, &reading);
        else
            read_result(reader, sighting->run, result, &reading);
    }
    if (reading.failed && reading.passed)
        reading.mixed |= was_retried(reader->record->source->history, sighting->rows, sighting->count);
    return reading;
}
