/* Lists the tests with the masks lifted. That is the first use of the lift, so it also finds the entries
 * without which the harness does not start, and leaves those in place. */
#pragma once

#include "ops/verify/prover.h"
#include "ops/verify/test_listing.h"

/* It may replace the prover's lift. A runner that can wait is left waiting for the first round. */
RunnerListing *lifted_listing_get(Prover *prover, ListScope scope, GError **error);
