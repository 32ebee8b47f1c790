/* Result files on their way into a run: read first, so that a bad one stores nothing, and then placed among
 * the runs that are already there. */
#pragma once

#include "ops/ingest/run_options.h"
#include "results/results.h"

typedef struct {
    void (*update)(void *data, guint64 results);
    void *data;
} Progress;

typedef struct GivenFiles GivenFiles;

/* Reads the files; their tests and facets get numbers in the project's history. `progress` may be NULL. */
GivenFiles *given_files_read(Project *project, const char *const *paths, const RunOptions *options,
                             const Progress *progress, GError **error);
void given_files_free(GivenFiles *given_files);
/* For files that are only judged, of which it is no news that they are stored already. */
void given_files_welcome_repeats(GivenFiles *given_files);

typedef struct {
    Run *part;      /* what the files add, owned; NULL if they add nothing */
    Run *target;    /* the run that they belong to, if it is there already */
    bool corrected; /* they add nothing, but their flags marked `target` complete or lifted */
} Placement;

void placement_clear(Placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)

/* Leaves out the files that a run of `known` has, and finds the run that a named part continues. */
bool given_files_place(GivenFiles *given_files, const History *known, Placement *placement, GError **error);
/* Adds the files to the project's history without storing them, and lends the run that they are in. */
const Run *given_files_join_history(GivenFiles *given_files, GError **error);
/* Sets the run's commit, branch and dirty flag. Not done by given_files_read(), as the gate has no use for
 * them.
 */
bool given_files_stamp(GivenFiles *given_files, GError **error);

/* Adds a result and its samples to `rows`. */
bool given_files_append_rows(Project *project, const Result *result, GArray *rows, GError **error);
/* "passed over 2 files that are not results: a, b" */
char *describe_passed_over(const GPtrArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GivenFiles, given_files_free)
