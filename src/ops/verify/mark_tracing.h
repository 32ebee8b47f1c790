/* Stores what the tracers of lifted marks have shown; see model/history/mark_runs.h. */
#pragma once

#include "ops/verify/test_bed.h"
#include "rerun/runner_listing.h"

/* `is_suite` tells that the command's paths are known to hold every test. */
bool mark_tracing_store_listing(TestBed *bed, const RunnerListing *listing, bool is_suite, GError **error);
/* After a round under that patch: which of its tests did not reach a mark in their body. */
bool mark_tracing_store_round(TestBed *bed, const RunPatch *patch, const Run *round, GError **error);
