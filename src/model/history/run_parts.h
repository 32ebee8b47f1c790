/* A run can arrive in parts, such as shards, and the same files can arrive again with better flags. */
#pragma once

#include "model/history/run.h"

/* What keeps two parts that share a name from being one run, or NULL. They may differ in the tags that
 * `labels` has. */
char *run_conflict(const Run *run, const Run *part, GHashTable *labels);
/* Adds another part of the same run. Both have their rows, which use the same numbers. */
void run_absorb(Run *run, const Run *part);
void run_extent_absorb(RunExtent *extent, const RunExtent *part);
/* Someone who forgot --complete or --lifted gives the same files again with it. Returns whether that changed
 * the stored run. */
bool run_correct(Run *stored, const Run *header, guint files_given);
/* A bit for each thing that can be learnt of a run afterwards: complete, lifted, broken. They are stored. */
unsigned run_claims(const Run *run);
