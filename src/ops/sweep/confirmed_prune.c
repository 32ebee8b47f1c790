#include "ops/sweep/confirmed_prune.h"

#include "ops/query/status_notes.h"
#include "ops/verify/test_listing.h"

/* Without a patch, since one of the edits may be what breaks the harness. */
static RunnerListing *list_neighbours(TestBed *bed, GError **error)
{
    g_autoptr(RunPatch) unpatched = test_bed_make_patch(bed, NULL, MASKS_IN_FORCE);
    ListingRequest request = {.patch = unpatched, .scope = LIST_RUNNABLE, .may_be_empty = true};
    g_autoptr(RunnerListing) listing = test_listing_get(bed, &request, error);
    const bool is_complete = false;
    return listing && test_listing_store(bed, listing, is_complete, error) ? g_steal_pointer(&listing) : NULL;
}

/* The notes of a proposal that is made again would come twice. */
static bool has_edits(const TestBed *bed, const PruneOptions *options, bool *answer, GError **error)
{
    guint note_count = bed->project->notes->len;
    g_autoptr(Proposal) proposal = prune_propose(bed->project, bed->judgement, options, error);
    g_ptr_array_set_size(bed->project->notes, (int)note_count);
    *answer = proposal && proposal->made;
    return proposal != NULL;
}

Proposal *confirmed_prune(Project *project, const PruneOptions *options, const TestBedOptions *bed_options,
                          Confirmation *confirmation, GError **error)
{
    g_autoptr(TestBed) bed = test_bed_open(project, bed_options, error);
    bool is_worth_running;
    if (!bed || !has_edits(bed, options, &is_worth_running, error))
        return NULL;
    g_autoptr(GHashTable) named = choice_find_named(project, &options->choice);
    bed->named = named;
    status_note_set_up(project, bed->judgement);
    g_autoptr(RunnerListing) listing = NULL;
    if (is_worth_running && runner_can_list(test_bed_runner(bed))) {
        listing = list_neighbours(bed, error);
        if (!listing)
            return NULL;
    }
    /* The listing may have shown more tests under an entry. */
    PruneOptions again = *options;
    again.lists_obstacles = true;
    g_autoptr(Proposal) proposal = prune_propose(project, bed->judgement, &again, error);
    if (!proposal ||
        !confirm_proposal(bed, proposal, &(ConfirmOptions){.listing = listing}, confirmation, error))
        return NULL;
    return g_steal_pointer(&proposal);
}
