/* The verdicts of a project, and what they add up to. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/ingest/given_files.h"

/* Loads the history; the files, if there are any, count as one more run. */
bool status_load(Project *project, const char *const *paths, const RunOptions *options,
                 const Progress *progress, GError **error);
/* Judges the loaded history, and notes what it had to leave out. */
Judgement *status_judge(Project *project);
/* The assessments, most useful first. */
GPtrArray *status_ranked(const Judgement *judgement);

/* The verdicts of some entries. */
typedef struct {
    GPtrArray *ranked; /* their assessments, most useful first */
    guint counts[VERDICT_COUNT];
    guint stale;
    guint hidden_tests; /* as in a Judgement */
} StatusTally;

/* `entries` may be NULL for all. */
StatusTally status_tally(const Judgement *judgement, const GPtrArray *entries);
void status_tally_clear(StatusTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StatusTally, status_tally_clear)

/* Sorts the arguments of `status` into result files and words for entries; both end with NULL. Whatever
 * exists on disk is a file. */
bool status_sort_arguments(const Project *project, const char *const *arguments, GPtrArray *files,
                           GPtrArray *ids, GError **error);
