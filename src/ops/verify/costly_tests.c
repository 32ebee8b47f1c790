#include "ops/verify/costly_tests.h"

bool costly_entry_forbids(const TestBed *bed, const Entry *entry)
{
    return entry->doubt.kind == DOUBT_COST && (entry->is_mark || bed->options.minds_cost_in_lists) &&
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

const Entry *costly_entry_of_test(const TestBed *bed, guint32 test)
{
    const GPtrArray *candidates = test ? history_index_candidates(bed->judgement->index, test) : NULL;
    for (guint i = 0; candidates && i < candidates->len; i++)
        if (costly_entry_forbids(bed, candidates->pdata[i]) && may_cover(bed, candidates->pdata[i], test))
            return candidates->pdata[i];
    return NULL;
}
