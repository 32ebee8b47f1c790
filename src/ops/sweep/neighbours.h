/* The company in which freed tests ordinarily run: the other tests of their files or suites. */
#pragma once

#include "ops/sweep/freed_tests.h"
#include "rerun/runner_listing.h"

/* Gives Targets: the tests of the FreeingEdits and their neighbours, in the runner's order. If the edits free
 * none, it gives one test that shows whether the harness still starts. Without a listing, the neighbours are
 * those that the history knows. */
GPtrArray *neighbours_find(const TestBed *bed, const RunnerListing *listing, const GPtrArray *edits);
