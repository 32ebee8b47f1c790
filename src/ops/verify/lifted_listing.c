#include "ops/verify/lifted_listing.h"

enum { MOST_ENTRIES_SPARED = 3 };

/* Sets `starts` to whether the runner lists its tests with the first `count` entries deleted. */
static bool try_first(TestBed *bed, const GPtrArray *entries, guint count, bool *starts, GError **error)
{
    g_autoptr(GPtrArray) some = g_ptr_array_copy((GPtrArray *)entries, NULL, NULL);
    g_ptr_array_set_size(some, (int)count);
    g_autoptr(Lift) lift = lift_new(bed, LIFT_MASKS, some, error);
    if (!lift)
        return false;
    guint note_count = bed->project->notes->len;
    g_autoptr(GError) fault = NULL;
    ListingRequest request = {.patch = lift->patch, .scope = LIST_RUNNABLE, .may_be_empty = true};
    g_autoptr(RunnerListing) listing = test_listing_get(bed, &request, &fault);
    if (!listing && !error_is_failed_start(fault)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    g_ptr_array_set_size(bed->project->notes, (int)note_count);
    *starts = listing && (count || listing->selected->len || listing->others->len);
    return true;
}

/* Deleting all of them is known to break the start. Sets `culprit` to their count if none is to blame. */
static bool find_culprit(TestBed *bed, const GPtrArray *entries, guint *culprit, GError **error)
{
    *culprit = entries->len;
    bool starts = false;
    if (entries->len && !try_first(bed, entries, 0, &starts, error))
        return false;
    if (!starts)
        return true;
    guint good = 0;
    guint bad = entries->len;
    while (bad - good > 1 && !test_bed_must_stop(bed)) {
        guint middle = (good + bad) / 2;
        if (!try_first(bed, entries, middle, &starts, error))
            return false;
        if (starts)
            good = middle;
        else
            bad = middle;
    }
    if (!test_bed_must_stop(bed))
        *culprit = good;
    return true;
}

static bool spare_entry(Prover *prover, GPtrArray *entries, guint index, const GError *fault, GError **error)
{
    const Entry *entry = entries->pdata[index];
    project_note(prover->bed->project, "%s:%u: this entry is not lifted, since without it %s",
                 entry->source.file, entry->source.line, fault->message);
    g_ptr_array_remove_index(entries, index);
    Lift *lift = lift_new(prover->bed, LIFT_MASKS, entries, error);
    if (!lift)
        return false;
    lift_free(prover->masks);
    prover->masks = lift;
    return true;
}

RunnerListing *lifted_listing_get(Prover *prover, ListScope scope, GError **error)
{
    TestBed *bed = prover->bed;
    g_autoptr(GPtrArray) entries = lift_find_entries(bed, LIFT_MASKS);
    for (guint spared = 0;; spared++) {
        g_autoptr(GError) fault = NULL;
        ListingRequest request = {.patch = prover->masks->patch, .scope = scope, .runs_next = true};
        RunnerListing *listing = test_listing_get(bed, &request, &fault);
        if (listing)
            return listing;
        guint culprit = entries->len;
        bool may_spare = error_is_failed_start(fault) && spared < MOST_ENTRIES_SPARED;
        if (may_spare && !find_culprit(bed, entries, &culprit, error))
            return NULL;
        if (culprit == entries->len) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
        if (!spare_entry(prover, entries, culprit, fault, error))
            return NULL;
    }
}
