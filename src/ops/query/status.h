/* The verdicts of a project, and looking up entries by what a user types. */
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
/* By id or "file:line"; the error gives the nearest id. */
const Entry *status_find_entry(const Project *project, const char *id, GError **error);
