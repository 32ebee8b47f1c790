#include "model/judge/observation.h"

typedef struct {
    bool ran; /* in the last ordinary run */
    guint skips;
} MaskWatch;

static guint count_skips(const Sighting *sighting)
{
    guint skips = 0;
    for (const Row *row = sighting->rows; row < sighting->rows + sighting->count; row++)
        if (!row_is_sample(row) && !outcome_ran(row->outcome))
            skips++;
    return skips;
}

static bool starts_mask(MaskWatch *watch, const Sighting *sighting)
{
    if (sighting->run->lifted || !run_counts(sighting->run))
        return false;
    MaskWatch before = *watch;
    watch->ran = outcome_ran(sighting_result(sighting)->outcome);
    watch->skips = count_skips(sighting);
    /* Results that share a name can be masked one by one, and a skip may not say which it is. */
    return before.ran && (!watch->ran || watch->skips > before.skips);
}

/* A run that lacks a tag is read as if it had it. But it proves an entry that names the tag only by saying
 * so. */
static RunReading read_undertagged(CellReader *reader, const CellVisit *visit)
{
    g_autoptr(Facets) tags = facets_copy(visit->sighting->run->tags);
    facets_fill(tags, visit->leg->tags);
    Run tagged_run = *visit->sighting->run;
    tagged_run.tags = tags;
    Sighting tagged = *visit->sighting;
    tagged.run = &tagged_run;
    CellReader tagged_reader = *reader;
    RunReading as_tagged = cell_reader_read(&tagged_reader, &tagged);
    if (!as_tagged.passed || as_tagged.failed || as_tagged.blocked)
        return as_tagged;
    RunReading as_given = cell_reader_read(reader, visit->sighting);
    if (as_given.covered)
        return as_given;
    Subject subject = test_record_subject(reader->record, visit->sighting->run, visit->sighting->rows);
    return (RunReading){
        .covered = true, .gap = GAP_UNKNOWN, .missing_key = entry_missing_key(reader->entry, &subject)};
}

Coverage observations_collect(CellReader *reader, const Environment *environment, GArray *observations)
{
    g_array_set_size(observations, 0);
    cell_reader_begin_cell(reader);
    MaskWatch watch = {0};
    Coverage coverage = COVERAGE_NO_RESULTS;
    guint count;
    const CellVisit *visits = test_record_visits(reader->record, environment, &count);
    for (guint i = 0; i < count; i++) {
        const CellVisit *visit = &visits[i];
        Observation observation = {.run = visit->sighting->run, .visit = visit};
        if (observation.run->kind == RUN_LIST)
            continue;
        observation.starts_mask = visit->fit != FIT_AMBIGUOUS && starts_mask(&watch, visit->sighting);
        observation.reading = visit->fit == FIT_EXACT ? cell_reader_read(reader, visit->sighting)
                                                      : read_undertagged(reader, visit);
        g_array_append_val(observations, observation);
        if (observation.reading.covered)
            coverage = COVERAGE_SOME;
        else if (visit->leg == environment && run_counts(observation.run))
            coverage = MAX(coverage, COVERAGE_NONE);
    }
    return coverage;
}
