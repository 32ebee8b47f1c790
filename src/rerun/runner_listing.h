/* What a runner says when it is asked which tests exist. */
#pragma once

#include "rerun/job.h"

/* A test that has the tracers of lifted marks. */
typedef struct {
    char *id;
    char **keys;
    char *positions; /* as in a SourceMark; may be NULL */
} TracedTest;

typedef struct {
    GPtrArray *selected; /* of Target: those that the command would run, in its order */
    GPtrArray *others;   /* those that it knows and leaves out */
    GPtrArray *traced;   /* of TracedTest, from both */
    /* Where there may be tests that it did not list. */
    GPtrArray *unloaded_files;
    bool leaves_out_files, cuts_files;
    char *packages; /* a digest of those that are installed, or NULL */
} RunnerListing;

/* Of a job that has ended, or that waits for its tests. Programs that do not list theirs go to `notes`. */
RunnerListing *runner_listing_read(const Job *job, GPtrArray *notes);
void runner_listing_free(RunnerListing *listing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunnerListing, runner_listing_free)
