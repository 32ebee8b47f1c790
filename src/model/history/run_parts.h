/* A run can arrive in parts, such as shards, and the same files can arrive again with better flags. */
#pragma once

#include "model/history/run.h"

/* What keeps two parts that share a name from being one run, or NULL. They may differ in the tags that
 * `labels` has. */
char *run_conflict(const Run *run, const Run *part, GHashTable *labels);
/* Adds another part of the same run. Both have their rows, which use the same numbers. */
void run_absorb(Run *run, const Run *part);
void run_extent_absorb(RunExtent *extent, const RunExtent *part);
/* For a run that turns out to be broken after it was stored. It has its rows. */
void run_mark_broken(Run *run, const char *why);
/* Adds results that were not pulled. `parts` are all the runs that the remote has for `unpulled->files`,
 * fetched again with other tests. They are numbered as the run is, and all have their rows. */
void run_top_up(Run *run, const GPtrArray *parts);
/* Whether `copy`, whose files the run all has, has every result of a file that the run lacks results of. */
bool run_can_fill_in(const Run *run, const Run *copy);
/* Adds those results. Both have their rows, which use the same numbers. */
void run_fill_in(Run *run, const Run *copy);
/* Someone who forgot --complete or --lifted gives the same files again with it. Returns whether that changed
 * the stored run. */
bool run_correct(Run *stored, const Run *header, guint files_given);
/* Whether it has a failure and a file without a date. The same bytes at a later time may then be a new
 * failure. */
bool run_may_fail_again(const Run *run);
/* A bit for each thing that can be learnt of a run afterwards: complete, lifted, broken. They are stored. */
unsigned run_claims(const Run *run);
