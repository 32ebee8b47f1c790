#include "ops/verify/costly_tests.h"

static bool forbids_its_tests(const TestBed *bed, const Entry *entry)
{
    return entry->doubt.kind == DOUBT_COST &&
           (entry_heeds_doubts(entry) || bed->options.minds_cost_in_lists) &&
           !test_bed_is_asked_for(bed, entry);
}

static bool may_cover(const TestBed *bed, const Entry *entry, guint32 test)
{
    Subject subject = history_subject(bed->project->history, bed->header, &(Row){.test = test});
    subject.layers[LAYER_TAGS] = bed->tags;
    g_autoptr(Deriver) deriver = deriver_new(bed->project->registry->rules);
    deriver_fill(deriver, &subject);
    return entry_applies(entry, &subject) != TRUTH_FALSE;
}

/* Such a mark is not lifted, so it stops its own cases. Its `match` is a guess that has their siblings too.
 */
static bool stops_own_cases(const TestBed *bed, const Entry *entry)
{
    if (!entry->mark || bed->options.lift_skipif)
        return false;
    MarkForm form = entry->mark->form;
    bool is_on_cases = form == MARK_ON_PARAMETERS || form == MARK_APPLIED;
    return form == MARK_CALLED || (is_on_cases && entry->expect == EXPECT_SKIP);
}

const Entry *costly_entry_of_test(const TestBed *bed, guint32 test)
{
    const GPtrArray *candidates = test ? history_index_candidates(bed->judgement->index, test) : NULL;
    for (guint i = 0; candidates && i < candidates->len; i++) {
        const Entry *entry = candidates->pdata[i];
        if (forbids_its_tests(bed, entry) && !stops_own_cases(bed, entry) && may_cover(bed, entry, test))
            return entry;
    }
    return NULL;
}
