/* The words that several reports use for the same things. */
#pragma once

#include "model/history/cause.h"
#include "model/judge/verdict.h"
#include "ops/query/diff.h"
#include "report/term.h"
#include "vcs/blame.h"

Style verdict_style(Verdict verdict);
Style outcome_style(Outcome outcome);
Style patch_line_style(const char *line);
/* What a verdict means, in a few words. */
const char *verdict_gloss(Verdict verdict);

/* "  12 × the cause", on a line of its own. */
void phrase_print_cause(const Cause *cause);

/* "unskip.yaml:12" */
char *phrase_place(const Entry *entry);
/* "2026-03-07, 12 days ago, in commit 1a2b3c4d5e" */
char *phrase_age(const Blame *age);
/* "`text` (xfail: the reason)"; only `text` if there is no entry. */
char *phrase_with_reason(const char *text, const Entry *entry);
/* "3 tests" */
char *phrase_count(size_t count, const char *one, const char *many);
/* "3654 tests: 1543 pass, 275 fail, 1836 skip" */
char *phrase_outcome_counts(const guint counts[OUTCOME_COUNT]);
char *phrase_run_counts(const Run *run);
/* "complete, lifted, main@1a2b3c4d"; may be empty. */
char *phrase_run_traits(const Run *run);
/* "0 regressed, 310 fixed, 0 added, 0 removed" */
char *phrase_changes(const Diff *diff);
