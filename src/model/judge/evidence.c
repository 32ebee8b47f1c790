#include "model/judge/evidence.h"

#include "model/judge/repeats.h"
#include "model/judge/stability.h"

struct Scales {
    const Lineage *lineage;
    const Policy *policy;
    Repeats *repeats;

    const TestRecord *record;
    const Entry *entry;
    CellReader reader;
    guint needed;
    guint decisive;    /* the passes beyond these change no verdict, and answer no doubt */
    GPtrArray *pooled; /* the distinct sightings that prove the test in any environment, up to `needed` */

    GArray *observations; /* of the cell at hand */
    GPtrArray *streak;    /* its observations, newest first */
};

/* What a pass must have come after. */
typedef struct {
    Barrier failures, doubts, masks;
    guint newest_failing_generation;
} Hurdles;

static void hurdles_clear(Hurdles *hurdles)
{
    barrier_clear(&hurdles->failures);
    barrier_clear(&hurdles->doubts);
    barrier_clear(&hurdles->masks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hurdles, hurdles_clear)

guint evidence_needed_passes(const Policy *policy, const Entry *entry)
{
    return MAX(policy->min_passes, entry->expect == EXPECT_FLAKY ? STABILITY_WINDOW : 1);
}

Scales *scales_new(const History *history, const Policy *policy)
{
    Scales *scales = g_new0(Scales, 1);
    scales->lineage = history_lineage(history);
    scales->policy = policy;
    scales->repeats = repeats_new(history);
    scales->pooled = g_ptr_array_new();
    scales->observations = g_array_new(FALSE, FALSE, sizeof(Observation));
    scales->streak = g_ptr_array_new();
    return scales;
}

void scales_free(Scales *scales)
{
    repeats_free(scales->repeats);
    g_ptr_array_unref(scales->pooled);
    g_array_unref(scales->observations);
    g_ptr_array_unref(scales->streak);
    g_free(scales);
}

void scales_start(Scales *scales, const TestRecord *record, const Entry *entry)
{
    scales->record = record;
    scales->entry = entry;
    scales->reader = cell_reader_start(record, entry);
    scales->needed = evidence_needed_passes(scales->policy, entry);
    scales->decisive = MAX(scales->needed, entry->doubt.kind == DOUBT_FLAKY ? STABILITY_WINDOW : 0);
    g_ptr_array_set_size(scales->pooled, 0);
}

/* The first copy of some results is the one that counts, so that giving them again cannot make them new. */
static void mark_repeats(const Scales *scales)
{
    for (guint i = 0; i < scales->observations->len; i++) {
        Observation *pass = &g_array_index(scales->observations, Observation, i);
        if (!observation_is_pass(pass) || !repeats_concern(scales->repeats, pass->run))
            continue;
        for (guint j = 0; j < i && !pass->is_repeat; j++) {
            const Observation *earlier = observation_at(scales->observations, j);
            pass->is_repeat =
                observation_is_pass(earlier) && observation_is_sure(earlier) &&
                repeats_are_same(scales->repeats, pass->visit->sighting, earlier->visit->sighting);
        }
    }
}

static void note_failure(LastFailure *failure, const Observation *observation)
{
    failure->run = observation->run;
    failure->text = observation->reading.failure;
    failure->crashed |= observation->reading.crashed;
    failure->failures_since_crash = observation->reading.crashed ? 0 : failure->failures_since_crash + 1;
}

/* "It is skipped" says less than whatever was the matter before. */
static void note_gap(Cell *cell, const RunReading *reading)
{
    if (reading->gap == GAP_SKIPPED && cell->gap != GAP_NEVER_RAN)
        return;
    cell->gap = reading->gap;
    cell->missing_key = reading->missing_key;
}

static void find_hurdles(const Scales *scales, Hurdles *hurdles, Cell *cell)
{
    for (guint i = 0; i < scales->observations->len; i++) {
        const Observation *observation = observation_at(scales->observations, i);
        const RunReading *reading = &observation->reading;
        bool ran = outcome_ran(sighting_result(observation->visit->sighting)->outcome);
        if (reading->any_failure || (ran && observation_is_sure(observation)))
            cell->newest_fails = reading->any_failure;
        if (observation->starts_mask)
            barrier_add(&hurdles->masks, scales->lineage, observation->run);
        if (reading->failed) {
            note_failure(&cell->failure, observation);
            barrier_add(&hurdles->failures, scales->lineage, observation->run);
            hurdles->newest_failing_generation =
                MIN(hurdles->newest_failing_generation, observation->visit->leg->generation);
        } else if (!observation_is_pass(observation) && (reading->covered || reading->lost_properties)) {
            note_gap(cell, reading);
            if (reading->discredits)
                barrier_add(&hurdles->doubts, scales->lineage, observation->run);
        }
    }
}

static const char *find_lacking_tag(const Observation *observation)
{
    FACETS_EACH (tag, observation->visit->leg->tags)
        if (!facets_get(observation->run->tags, tag.key))
            return tag.key;
    return NULL;
}

/* Passes on a lower version answer nothing. */
static bool follows_failures(const Scales *scales, const Hurdles *hurdles, const Observation *pass)
{
    return pass->visit->leg->generation <= hurdles->newest_failing_generation &&
           barrier_is_passed_by(&hurdles->failures, scales->lineage, pass->run);
}

/* The newest pass that is set aside gives the reason. */
static void note_discount(Cell *cell, Discount discount)
{
    if (cell->discount == DISCOUNT_NONE)
        cell->discount = discount;
}

/* Only a pass that seems to come after the failure needs an explanation. */
static void explain_unanswering_pass(const Scales *scales, Cell *cell, const Observation *pass)
{
    const Run *run = pass->run;
    const Run *failure = cell->failure.run;
    bool has_other_code = failure && lineage_has_other_code(scales->lineage, run, failure);
    if (failure && !has_other_code && run_latest_time(run) < run_latest_time(failure))
        return;
    if (!run_counts(run)) {
        note_discount(cell, DISCOUNT_NOT_IN_HEAD);
    } else if (pass->visit->fit == FIT_AMBIGUOUS) {
        if (cell->discount == DISCOUNT_NONE)
            cell->missing_key = find_lacking_tag(pass);
        note_discount(cell, DISCOUNT_LACKS_TAG);
    } else if (failure && lineage_has_other_code(scales->lineage, failure, run)) {
        note_discount(cell, has_other_code ? DISCOUNT_OTHER_SIDE : DISCOUNT_OLDER_CODE);
    } else {
        note_discount(cell, run->times.is_ahead ? DISCOUNT_CLOCK_AHEAD : DISCOUNT_BEFORE_FAILURE);
    }
}

/* Fills the streak with the passes that answer every failure. */
static void find_answers(const Scales *scales, const Hurdles *hurdles, Cell *cell)
{
    GPtrArray *streak = scales->streak;
    g_ptr_array_set_size(streak, 0);
    for (guint i = scales->observations->len; i-- > 0;) {
        const Observation *observation = observation_at(scales->observations, i);
        if (!observation_is_pass(observation))
            continue;
        if (observation->is_repeat)
            note_discount(cell, DISCOUNT_REPEATED);
        else if (observation_is_sure(observation) && follows_failures(scales, hurdles, observation))
            g_ptr_array_add(streak, (Observation *)observation);
        else if (!streak->len)
            explain_unanswering_pass(scales, cell, observation);
    }
}

static void drop_undone_passes(const Scales *scales, Cell *cell)
{
    GPtrArray *streak = scales->streak;
    if (!streak->len)
        return;
    const Run *first = ((Observation *)streak->pdata[streak->len - 1])->run;
    for (guint i = 0; i < MIN(streak->len, scales->decisive); i++) {
        if (lineage_fix_was_undone(scales->lineage, cell->failure.run, first,
                                   ((Observation *)streak->pdata[i])->run)) {
            cell->discount = DISCOUNT_UNDONE;
            g_ptr_array_set_size(streak, (int)i);
        }
    }
    cell->first_pass = streak->len ? ((Observation *)streak->pdata[streak->len - 1])->run : NULL;
}

static bool had_entry(const Scales *scales, const Observation *pass)
{
    const Sighting *sighting = pass->visit->sighting;
    Subject subject = test_record_subject(scales->record, pass->run, sighting_result(sighting));
    return lineage_had_entry(scales->lineage, pass->run, scales->entry, &subject);
}

/* `kept` newer passes are in the streak already. */
static Discount find_discount(const Scales *scales, const Hurdles *hurdles, const Observation *pass,
                              guint kept)
{
    if (!barrier_is_passed_by(&hurdles->masks, scales->lineage, pass->run))
        return DISCOUNT_MASKED_SINCE;
    /* Asking git is slow. */
    if (kept < scales->decisive && !had_entry(scales, pass))
        return pass->run->times.is_ahead ? DISCOUNT_CLOCK_AHEAD : DISCOUNT_BEFORE_ENTRY;
    return DISCOUNT_NONE;
}

static void sift_streak(const Scales *scales, const Hurdles *hurdles, Cell *cell)
{
    GPtrArray *streak = scales->streak;
    guint kept = 0;
    for (guint i = 0; i < streak->len; i++) {
        Observation *pass = streak->pdata[i];
        /* The cell's gap tells of the result that casts this doubt. */
        if (!barrier_is_passed_by(&hurdles->doubts, scales->lineage, pass->run))
            continue;
        Discount discount = find_discount(scales, hurdles, pass, kept);
        if (discount == DISCOUNT_NONE)
            streak->pdata[kept++] = pass;
        else if (!kept || discount != DISCOUNT_MASKED_SINCE)
            note_discount(cell, discount);
    }
    g_ptr_array_set_size(streak, (int)kept);
}

static bool applies_after_upgrade(const Scales *scales, const Environment *environment)
{
    Subject subject = test_record_presume(scales->record, environment);
    return entry_applies(scales->entry, &subject) != TRUTH_FALSE;
}

static void judge_streak(const Scales *scales, Cell *cell)
{
    gint64 newest_at = 0;
    bool has_newest_versions = false;
    const char *commit = NULL;
    for (guint i = 0; i < scales->streak->len; i++) {
        const Observation *pass = scales->streak->pdata[i];
        newest_at = MAX(newest_at, run_likely_time(pass->run));
        has_newest_versions |= pass->visit->leg == cell->environment;
        cell->on_dirty_tree |= pass->run->code.dirty;
        if (commit && pass->run->code.commit)
            cell->spans_commits |= !g_str_equal(commit, pass->run->code.commit);
        else if (!commit)
            commit = pass->run->code.commit;
    }
    cell->state = CELL_PASSING;
    cell->streak = scales->streak->len;
    if (!has_newest_versions && applies_after_upgrade(scales, cell->environment))
        cell->discount = DISCOUNT_BEFORE_UPGRADE;
    else if (cell->environment->newest_at - newest_at > scales->policy->max_age_days * G_TIME_SPAN_DAY)
        cell->discount = DISCOUNT_OLD;
}

static void pool_streak(const Scales *scales)
{
    GPtrArray *pooled = scales->pooled;
    for (guint i = 0; i < MIN(scales->streak->len, scales->needed) && pooled->len < scales->needed; i++) {
        const Sighting *sighting = ((Observation *)scales->streak->pdata[i])->visit->sighting;
        bool is_new = true;
        for (guint j = 0; j < pooled->len; j++)
            is_new &= !repeats_are_same(scales->repeats, sighting, pooled->pdata[j]);
        if (is_new)
            g_ptr_array_add(pooled, (Sighting *)sighting);
    }
}

static void note_newest(const GArray *observations, Cell *cell)
{
    if (!observations->len)
        return;
    const Observation *newest = observation_at(observations, observations->len - 1);
    cell->newest_run = newest->run;
    cell->newest_facets = sighting_result(newest->visit->sighting)->facets;
}

/* Later ordinary runs skip it too, and cannot say who did. */
static bool is_inapplicable(const Scales *scales, const Cell *cell)
{
    if (cell->state != CELL_UNTESTED)
        return false;
    for (guint i = scales->observations->len; i-- > 0;) {
        const Observation *observation = observation_at(scales->observations, i);
        const RunReading *reading = &observation->reading;
        if (reading->any_failure || reading->passed)
            return false;
        if (observation->run->lifted && observation_is_sure(observation))
            return reading->inapplicable && !reading->blocked && observation->visit->leg == cell->environment;
    }
    return false;
}

Coverage scales_weigh(Scales *scales, const Environment *environment, Cell *cell)
{
    *cell = (Cell){.test = scales->record->test, .environment = environment, .needed_streak = scales->needed};
    Coverage coverage = observations_collect(&scales->reader, environment, scales->observations);
    note_newest(scales->observations, cell);
    g_auto(Hurdles) hurdles = {.newest_failing_generation = G_MAXUINT};
    mark_repeats(scales);
    find_hurdles(scales, &hurdles, cell);
    stability_judge(scales->observations, scales->lineage, cell);
    find_answers(scales, &hurdles, cell);
    drop_undone_passes(scales, cell);
    if (cell->failure.run && !scales->streak->len)
        cell->state = CELL_FAILING;
    sift_streak(scales, &hurdles, cell);
    if (scales->streak->len)
        judge_streak(scales, cell);
    cell->is_inapplicable = is_inapplicable(scales, cell);
    if (environment->state == ENVIRONMENT_LIVE && !cell_is_outdated(cell))
        pool_streak(scales);
    return coverage;
}

void scales_finish(const Scales *scales, Cell *cells, guint count)
{
    /* A test may be flaky in one environment alone. */
    if (scales->entry->expect == EXPECT_FLAKY)
        return;
    guint missing = scales->needed - scales->pooled->len;
    for (Cell *cell = cells; cell < cells + count; cell++)
        if (!cell->failure.run)
            cell->needed_streak = missing ? CLAMP(cell->streak + missing, 1, scales->needed) : 1;
}
