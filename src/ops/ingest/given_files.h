/* Result files on their way into a run. They are all read first, so that a bad one stores nothing. */
#pragma once

#include "ops/ingest/run_options.h"
#include "results/results.h"

typedef struct {
    void (*update)(void *data, guint64 results);
    void *data;
} Progress;

typedef struct {
    const char *const *paths;
    const RunOptions *options;
    const Progress *progress; /* may be NULL */
    /* Takes the tests that are read, in little memory. If it is NULL, the project's history takes them. */
    TestNumbers *numbers;
} FileRequest;

typedef struct {
    Project *project;
    const RunOptions *options;
    Run *header; /* what the flags and the files say of the whole run */
    guint shard;
    GPtrArray *files; /* each as a Run with one RunFile, which has no fingerprint yet */
    /* They are only judged, so it is no news that they are stored already. */
    bool welcomes_repeats;
} GivenFiles;

GivenFiles *given_files_read(Project *project, const FileRequest *request, GError **error);
void given_files_free(GivenFiles *given_files);
/* Records which code they tested. Reading does not, as the gate has no use for that. */
bool given_files_stamp(GivenFiles *given_files, GError **error);

/* "a, b, c and 2 more" */
char *list_some_names(const GPtrArray *names);
/* "passed over 2 files that are not results: a, b" */
char *describe_passed_over(const GPtrArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GivenFiles, given_files_free)
