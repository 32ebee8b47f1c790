/* What pytest has shown about the tests under each mark. It is stored as list runs, so that it is merged and
 * shared with the rest, and it is no evidence. Later runs only add to it. */
#pragma once

#include "model/history/history.h"
#include "model/match/registry.h"

#define MARK_RUN_FILE "marks"

/* The facets of its rows. Each value is a mark's key, or for the last two what mark_version() gives. */
#define MARK_FACET_HAS "unskip.has"          /* the test has the mark, or its function has it in its body */
#define MARK_FACET_IS_WHOLE "unskip.whole"   /* and the listing would have shown all such tests */
#define MARK_FACET_IS_PLACED "unskip.placed" /* MARK_FACET_POSITIONS holds for this mark */
#define MARK_FACET_PASSED_BY "unskip.passed-by" /* the test ran, and did not reach the mark */
#define MARK_FACET_POSITIONS "unskip.positions" /* as in a SourceMark */

bool run_is_of_marks(const Run *run);
/* Its key, and the digest of its function: what is known under this lapses when the function is edited. */
char *mark_version(const SourceMark *mark);
/* Sets the `match` and the `except` of each mark to what the history knows. Its runs must have been placed. A
 * fault stays for history_check(). */
void mark_runs_apply(const History *history, Registry *registry);
