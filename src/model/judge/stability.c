#include "model/judge/stability.h"

typedef struct {
    const Observation *results[STABILITY_WINDOW]; /* oldest first */
    guint count;
} RecentResults;

static RecentResults find_recent(const GArray *observations)
{
    RecentResults recent = {0};
    guint start = STABILITY_WINDOW;
    for (guint i = observations->len; i-- > 0 && start > 0;) {
        const Observation *observation = observation_at(observations, i);
        if (observation->reading.failed ||
            (observation_is_pass(observation) && observation_is_sure(observation) && !observation->is_repeat))
            recent.results[--start] = observation;
    }
    recent.count = STABILITY_WINDOW - start;
    for (guint i = 0; i < recent.count; i++)
        recent.results[i] = recent.results[start + i];
    return recent;
}

static char letter_of(const Observation *observation)
{
    if (!observation->reading.failed)
        return 'P';
    return observation->reading.mixed ? 'M' : 'F';
}

/* A failure that only may be about this cell ends its streak, but does not make it flaky. */
static bool is_sure_failure(const Observation *observation)
{
    return observation->reading.failed && observation->run->standing.failure_weight == WEIGHT_FULL &&
           observation->visit->fit != FIT_AMBIGUOUS;
}

/* Results on two branches of a merge take turns, although neither came after the other. */
static bool is_beside(const Lineage *lineage, const Observation *later, const Observation *earlier)
{
    Revision ours = later->run->standing.revision;
    Revision theirs = earlier->run->standing.revision;
    return ours && theirs && !ancestry_contains(lineage->ancestry, ours, theirs);
}

/* Only for neighbours is it worth asking git whether just the registry changed. */
static bool had_nothing_changed(const RecentResults *recent, guint pass_at, guint failure_at,
                                const Lineage *lineage)
{
    const Observation *pass = recent->results[pass_at];
    const Observation *failure = recent->results[failure_at];
    if (pass->visit->leg != failure->visit->leg || run_has_other_packages(pass->run, failure->run))
        return false;
    if (pass_at == failure_at + 1)
        return lineage_has_same_code(lineage, pass->run, failure->run);
    return run_has_same_code(pass->run, failure->run);
}

static Stability judge_pass(const RecentResults *recent, guint at, const Lineage *lineage)
{
    const Observation *pass = recent->results[at];
    bool is_recovery = false;
    for (guint i = 0; i < at; i++) {
        const Observation *earlier = recent->results[i];
        if (!is_sure_failure(earlier))
            continue;
        if (had_nothing_changed(recent, at, i, lineage))
            return UNSTABLE_ON_ONE_TREE;
        is_recovery |= !is_beside(lineage, pass, earlier);
    }
    for (guint i = at + 1; is_recovery && i < recent->count; i++)
        if (is_sure_failure(recent->results[i]) && !is_beside(lineage, recent->results[i], pass))
            return UNSTABLE_BY_TURNS;
    return STABLE;
}

void stability_judge(const GArray *observations, const Lineage *lineage, Cell *cell)
{
    RecentResults recent = find_recent(observations);
    for (guint i = 0; i < recent.count; i++)
        cell->recent[i] = letter_of(recent.results[i]);
    if (strchr(cell->recent, 'M'))
        cell->stability = UNSTABLE_IN_ONE_RUN;
    for (guint i = strcspn(cell->recent, "F"); i < recent.count && cell->stability == STABLE; i++)
        if (cell->recent[i] == 'P')
            cell->stability = judge_pass(&recent, i, lineage);
}
