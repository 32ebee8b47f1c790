#include "model/judge/holdup.h"

static Holdup *holdup_in(GArray *holdups, const Environment *environment)
{
    guint place = 0;
    while (place < holdups->len &&
           g_array_index(holdups, Holdup, place).environment->index < environment->index)
        place++;
    if (place == holdups->len || g_array_index(holdups, Holdup, place).environment != environment) {
        Holdup holdup = {.environment = environment};
        g_array_insert_val(holdups, place, holdup);
    }
    return &g_array_index(holdups, Holdup, place);
}

GArray *holdups_of(const Assessment *assessment)
{
    GArray *holdups = g_array_new(FALSE, FALSE, sizeof(Holdup));
    if (verdict_is_stale(assessment->verdict) || assessment->verdict == VERDICT_BY_DESIGN)
        return holdups;
    if (assessment->lacks_census)
        holdup_in(holdups, assessment->lacks_census)->lacks_census = true;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->state == CELL_FAILING)
            holdup_in(holdups, cell->environment)->failing++;
        else if (cell->stability != STABLE)
            holdup_in(holdups, cell->environment)->unstable++;
        else if (!cell_is_proven(cell))
            holdup_in(holdups, cell->environment)->unproven++;
    }
    return holdups;
}

/* Higher for a cell that tells more; 0 for one that more runs would not move. */
static int rank_obstacle(const Cell *cell)
{
    if (cell->stability != STABLE && cell->state != CELL_UNTESTED)
        return 4;
    if (cell->state == CELL_FAILING)
        return cell->discount == DISCOUNT_NONE ? 0 : 1;
    if (cell_is_proven(cell))
        return 0;
    return cell->state == CELL_UNTESTED ? 3 : 2;
}

const Cell *assessment_obstacle(const Assessment *assessment)
{
    const Cell *found = NULL;
    int highest = 0;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (rank_obstacle(cell) > highest) {
            found = cell;
            highest = rank_obstacle(cell);
        }
    }
    return found;
}

GArray *holdups_count_entries(const Judgement *judgement, const GPtrArray *assessments)
{
    GArray *held = g_array_new(FALSE, TRUE, sizeof(HeldEntries));
    g_array_set_size(held, environments_all(judgement->index->environments)->len);
    for (guint i = 0; i < assessments->len; i++) {
        const Assessment *assessment = assessments->pdata[i];
        if (!assessment->passing && !assessment->lacks_census)
            continue;
        g_autoptr(GArray) holdups = holdups_of(assessment);
        for (guint j = 0; j < holdups->len; j++) {
            const Holdup *holdup = &g_array_index(holdups, Holdup, j);
            HeldEntries *entries = &g_array_index(held, HeldEntries, holdup->environment->index);
            entries->environment = holdup->environment;
            if (holdup->failing || holdup->unstable)
                entries->failing++;
            else
                entries->unproven++;
        }
    }
    return held;
}
