#include "ops/verify/standing_masks.h"

#include "model/match/mark_knowledge.h"

struct StandingMasks {
    GHashTable *by_test;
    GPtrArray *none;
};

static void add_mask(StandingMasks *masks, guint32 test, const Entry *entry)
{
    GPtrArray *entries = g_hash_table_lookup(masks->by_test, GUINT_TO_POINTER(test));
    if (!entries) {
        entries = g_ptr_array_new();
        g_hash_table_insert(masks->by_test, GUINT_TO_POINTER(test), entries);
    }
    if (!g_ptr_array_find(entries, entry, NULL))
        g_ptr_array_add(entries, (Entry *)entry);
}

static bool surely_applies(const TestBed *bed, Deriver *deriver, const Entry *entry, const Cell *cell)
{
    const History *history = bed->project->history;
    Subject subject = {
        .test = history_test(history, cell->test),
        .config = cell->environment->config,
        .layers = {[LAYER_PROPERTIES] = history_facets(history, cell->newest_facets),
                   [LAYER_TAGS] = cell->environment->tags},
    };
    deriver_fill(deriver, &subject);
    return entry_applies(entry, &subject) == TRUTH_TRUE;
}

StandingMasks *standing_masks_new(const TestBed *bed)
{
    StandingMasks *masks = g_new(StandingMasks, 1);
    masks->by_test = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    masks->none = g_ptr_array_new();
    g_autoptr(Deriver) deriver = deriver_new(bed->project->registry->rules);
    for (guint e = 0; e < bed->judgement->assessments->len; e++) {
        const Assessment *assessment = judgement_at(bed->judgement, e);
        const Entry *entry = assessment->entry;
        if (entry->expect == EXPECT_RELAX || entry->in_part || entry->names_sample_key ||
            !entry_surely_masks(entry))
            continue;
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (test_bed_is(bed, cell->environment) && surely_applies(bed, deriver, entry, cell))
                add_mask(masks, cell->test, entry);
        }
    }
    return masks;
}

void standing_masks_free(StandingMasks *masks)
{
    g_hash_table_unref(masks->by_test);
    g_ptr_array_unref(masks->none);
    g_free(masks);
}

const GPtrArray *standing_masks_of(const StandingMasks *masks, guint32 test)
{
    const GPtrArray *entries = g_hash_table_lookup(masks->by_test, GUINT_TO_POINTER(test));
    return entries ? entries : masks->none;
}
