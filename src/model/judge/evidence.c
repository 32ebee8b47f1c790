#include "model/judge/evidence.h"

static void remember_properties(TestRecord *record, const Row *row, GHashTable *run_keys)
{
    record->remembered = facets_new();
    FACETS_EACH (facet, history_facets(record->history, row->facets))
        if (!g_hash_table_contains(run_keys, facet.key))
            facets_add(record->remembered, facet.key, facet.value);
}

TestRecord test_record_open(const Timeline *timeline, Deriver *deriver, guint32 test, GHashTable *run_keys)
{
    TestRecord record = {timeline->history, deriver, test};
    record.sightings = timeline_of(timeline, test, &record.count);
    const Row *described = NULL;
    for (guint s = 0; s < record.count; s++) {
        guint count;
        const Row *rows = sighting_rows(record.history, &record.sightings[s], &count);
        for (const Row *row = rows; row < rows + count; row++) {
            if (row->marks & MARK_SAMPLE) {
                if (!record.sample_keys)
                    record.sample_keys = g_hash_table_new(g_str_hash, g_str_equal);
                FACETS_EACH (facet, history_facets(record.history, row->facets))
                    g_hash_table_add(record.sample_keys, (char *)facet.key);
            } else {
                record.ever_ran |= outcome_ran(row->outcome);
                record.has_properties |= row->facets != 0;
                if (row->facets && (outcome_ran(row->outcome) || !record.ever_ran))
                    described = row;
            }
        }
    }
    if (described)
        remember_properties(&record, described, run_keys);
    return record;
}

void test_record_clear(TestRecord *record)
{
    facets_free(record->remembered);
    g_clear_pointer(&record->sample_keys, g_hash_table_unref);
}

Subject test_record_subject(const TestRecord *record, const Run *run, const Row *row)
{
    Subject subject = history_subject(record->history, run, row);
    /* A test that was skipped, or that died, had no chance to record its properties. */
    if (!outcome_ran(row->outcome) || row->outcome == OUTCOME_ERROR)
        subject.layers[LAYER_REMEMBERED] = record->remembered;
    subject.open_keys = record->sample_keys;
    deriver_fill(record->deriver, &subject);
    return subject;
}

bool test_record_is_sampled(const TestRecord *record, const Entry *entry)
{
    for (guint i = 0; record->sample_keys && i < entry->keys->len; i++)
        if (g_hash_table_contains(record->sample_keys, entry->keys->pdata[i]))
            return true;
    return entry->names_sample_key;
}

bool subject_is_strict(const Subject *subject)
{
    const char *strict = subject_get(subject, "strict");
    return strict && g_ascii_strcasecmp(strict, "true") == 0;
}

/* What the rows of one test in one run say about the entry. */
typedef struct {
    bool covered;
    bool passed, failed, mixed, crashed;
    bool blocked;    /* something that the entry covers is not proven, so passes beside it are not enough */
    bool discredits; /* a failure that does not count against the entry, but casts doubt on its passes */
    bool any_failure;
    bool lost_properties; /* a failure escapes the entry only for want of properties that it once had */
    Gap gap;
    const char *missing_key;
    guint32 failure;
} Reading;

typedef struct {
    const TestRecord *record;
    const Entry *entry;
    bool sampled;
    const Facets *usual; /* the properties with which the entry last applied */
    /* Most results of a cell have the same facets as the one before. */
    const Facets *cached_tags;
    Row cached_row;
    Truth cached_truth;
    bool cached_strict;
} Reader;

static void block(Reading *reading, Gap gap)
{
    reading->blocked = true;
    reading->gap = gap;
}

static void read_failure(const Entry *entry, const Row *row, bool strict, Reading *reading)
{
    if (entry->expect == EXPECT_RELAX && !strict) {
        block(reading, GAP_NEEDS_STRICT);
        reading->discredits = true;
    } else if (entry->expect != EXPECT_RELAX && strict) {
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

static void read_row(const Reader *reader, const Run *run, const Row *row, Truth truth, bool strict,
                     Reading *reading)
{
    const Entry *entry = reader->entry;
    bool failing = outcome_is_failing(row->outcome) || row->marks & MARK_MIXED;
    if (truth == TRUTH_FALSE)
        return;
    reading->covered = true;
    reading->any_failure |= failing;
    if (truth == TRUTH_UNKNOWN) {
        reading->gap = GAP_UNKNOWN;
        reading->blocked |= failing || !outcome_ran(row->outcome);
        reading->discredits |= failing;
    } else if (failing) {
        read_failure(entry, row, strict, reading);
    } else if (!outcome_ran(row->outcome)) {
        block(reading, GAP_SKIPPED);
    } else if (row->marks & MARK_DOUBTFUL) {
        block(reading, GAP_DOUBTFUL);
    } else if (entry->expect == EXPECT_RELAX && !strict) {
        block(reading, GAP_NEEDS_STRICT);
    } else if (entry->expect == EXPECT_SKIP && (reader->sampled || entry->in_part) && !run->lifted) {
        block(reading, GAP_NEEDS_LIFTED);
    } else {
        reading->passed = true;
    }
}

static void read_samples(const Reader *reader, const Run *run, const Row *result, const Row *end,
                         Reading *reading)
{
    Subject parent = test_record_subject(reader->record, run, result);
    for (const Row *sample = result + 1; sample < end; sample++) {
        Subject subject = history_sample_subject(reader->record->history, &parent, sample);
        Truth truth = entry_applies(reader->entry, &subject);
        if (truth == TRUTH_UNKNOWN)
            reading->missing_key = entry_missing_key(reader->entry, &subject);
        read_row(reader, run, sample, truth, subject_is_strict(&subject), reading);
    }
    /* The test broke off by itself, so samples that the entry covers may never have run. */
    bool broke_off = outcome_is_failing(result->outcome) && !(result->marks & MARK_FROM_SAMPLES);
    if (broke_off && entry_applies(reader->entry, &parent) != TRUTH_FALSE) {
        block(reading, GAP_SAMPLES_CUT_SHORT);
        reading->covered = reading->discredits = true;
    }
}

/* A test can fail before it records the properties that an entry is about. */
static void check_lost_properties(const Reader *reader, const Run *run, const Row *row, Reading *reading)
{
    Subject subject = test_record_subject(reader->record, run, row);
    subject.layers[LAYER_REMEMBERED] = NULL;
    const char *missing_key = entry_missing_key(reader->entry, &subject);
    subject.layers[LAYER_REMEMBERED] = reader->usual;
    deriver_fill(reader->record->deriver, &subject);
    if (missing_key && entry_applies(reader->entry, &subject) != TRUTH_FALSE) {
        block(reading, GAP_UNKNOWN);
        reading->missing_key = missing_key;
        reading->lost_properties = reading->discredits = true;
    }
}

static void read_result(Reader *reader, const Run *run, const Row *row, Reading *reading)
{
    bool cached = reader->cached_tags && reader->cached_row.facets == row->facets &&
                  reader->cached_row.outcome == row->outcome && facets_equal(reader->cached_tags, run->tags);
    if (!cached || reader->cached_truth == TRUTH_UNKNOWN) {
        Subject subject = test_record_subject(reader->record, run, row);
        reader->cached_tags = run->tags;
        reader->cached_row = *row;
        reader->cached_truth = entry_applies(reader->entry, &subject);
        reader->cached_strict = subject_is_strict(&subject);
        if (reader->cached_truth == TRUTH_UNKNOWN)
            reading->missing_key = entry_missing_key(reader->entry, &subject);
    }
    if (reader->cached_truth == TRUTH_TRUE && row->facets)
        reader->usual = history_facets(reader->record->history, row->facets);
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

static Reading read_run(Reader *reader, const Run *run, const Row *rows, guint count)
{
    Reading reading = {0};
    for (const Row *result = rows, *end; result < rows + count; result = end) {
        for (end = result + 1; end < rows + count && end->marks & MARK_SAMPLE;)
            end++;
        if (reader->sampled && end > result + 1)
            read_samples(reader, run, result, end, &reading);
        else
            read_result(reader, run, result, &reading);
    }
    reading.mixed |= reading.failed && reading.passed && was_retried(reader->record->history, rows, count);
    return reading;
}

static void note_recent(Cell *cell, char letter)
{
    size_t length = strlen(cell->recent);
    if (length == STABILITY_WINDOW)
        memmove(cell->recent, cell->recent + 1, --length);
    cell->recent[length] = letter;
}

static void void_passes(Cell *cell, Gap gap)
{
    if (cell->state == CELL_PASSING) {
        cell->state = CELL_UNTESTED;
        cell->gap = gap;
    }
    cell->streak = 0;
    cell->on_dirty_tree = false;
}

static void apply_reading(Cell *cell, const Reading *reading, const Run *run, const Entry *entry)
{
    if (reading->failed) {
        void_passes(cell, cell->gap);
        note_recent(cell, reading->mixed ? 'M' : 'F');
        cell->state = CELL_FAILING;
        cell->failure = reading->failure;
        cell->crashed |= reading->crashed;
        cell->failures_since_crash = reading->crashed ? 0 : cell->failures_since_crash + 1;
    } else if (reading->passed && !reading->blocked) {
        note_recent(cell, 'P');
        cell->state = CELL_PASSING;
        cell->streak++;
        cell->on_dirty_tree |= run->dirty;
        if (run->at < entry->dates.added_at)
            void_passes(cell, GAP_BEFORE_ADDED);
    } else {
        if (reading->discredits)
            void_passes(cell, reading->gap);
        /* "It is skipped" says less than whatever was the matter before. */
        if (reading->gap != GAP_SKIPPED || cell->gap == GAP_NEVER_RAN) {
            cell->gap = reading->gap;
            cell->missing_key = reading->missing_key;
        }
    }
}

static bool is_unstable(const char *recent)
{
    const char *recovery = strstr(recent, "FP");
    return strchr(recent, 'M') || (recovery && strchr(recovery + 1, 'F'));
}

static guint count_skips(const Row *rows, guint count)
{
    guint skips = 0;
    for (const Row *row = rows; row < rows + count; row++)
        skips += !(row->marks & MARK_SAMPLE) && !outcome_ran(row->outcome);
    return skips;
}

Coverage evidence_weigh(const TestRecord *record, const Entry *entry, const char *config, Cell *cell)
{
    *cell = (Cell){.test = record->test, .config = config};
    Reader reader = {record, entry, test_record_is_sampled(record, entry), record->remembered};
    Coverage coverage = COVERAGE_NO_RESULTS;
    bool ran_unmasked = false;
    guint skips_before = 0;
    for (const Sighting *sighting = record->sightings; sighting < record->sightings + record->count;
         sighting++) {
        const Run *run = sighting_run(record->history, sighting);
        if (run->config != config || run->kind == RUN_LIST)
            continue;
        guint count;
        const Row *rows = sighting_rows(record->history, sighting, &count);
        bool ran = outcome_ran(rows_worst(rows, count)->outcome);
        if (!run->lifted) {
            /* Results that share a name can be masked one by one, and a skip may not say which it is. */
            guint skips = count_skips(rows, count);
            if (ran_unmasked && (!ran || skips > skips_before))
                void_passes(cell, GAP_MASKED_SINCE);
            ran_unmasked = ran;
            skips_before = skips;
        }
        Reading reading = read_run(&reader, run, rows, count);
        coverage = MAX(coverage, reading.covered ? COVERAGE_SOME : COVERAGE_NONE);
        if (ran)
            cell->newest_fails = reading.any_failure;
        if (reading.covered || reading.lost_properties)
            apply_reading(cell, &reading, run, entry);
    }
    cell->unstable = is_unstable(cell->recent);
    return coverage;
}
