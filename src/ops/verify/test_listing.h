/* Asks the runner which tests exist, and makes them known to the history. */
#pragma once

#include "ops/verify/test_bed.h"
#include "rerun/runner_listing.h"

typedef struct {
    RunPatch *patch; /* a list that leaves tests out shows them only when it is lifted */
    ListScope scope;
    bool runs_next;    /* under the same patch, so a runner that can wait need not start twice */
    bool may_be_empty; /* as when a list that is in force leaves every test out */
} ListingRequest;

/* Fails if the runner lists no test, unless it was told to stop. */
RunnerListing *test_listing_get(TestBed *bed, const ListingRequest *request, GError **error);
/* Stores it as a run, if it tells something new. A complete one shows which entries are dead. */
bool test_listing_store(TestBed *bed, const RunnerListing *listing, bool is_complete, GError **error);
/* The set of the ids of its selected tests; they are lent. */
GHashTable *test_listing_selected_ids(const RunnerListing *listing);
