/* What readers produce: results, one at a time, and a summary of each file. */
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "model/history/outcome.h"
#include "model/match/facets.h"
#include "model/match/test.h"

/* How much of a failure's message and text is kept: the start and the end, in equal parts. */
enum { MESSAGE_MOST_BYTES = 4 * 1024, TEXT_MOST_BYTES = 64 * 1024 };

#define UNFINISHED_MESSAGE "the test did not finish"

/* Any string but the test's suite and name may be NULL. All are valid UTF-8. */
typedef struct Result {
    Test test;
    Outcome outcome;
    unsigned marks;
    double duration; /* seconds; negative if unknown */
    const char *message, *text;
    const Facets *facets;
    const struct Result *samples; /* their `test` is not used */
    size_t sample_count;
} Result;

typedef struct {
    const char *name;
    const char *format;
    Digest digest;       /* of its bytes after decompression */
    gint64 timestamp;    /* 0 if it has none */
    char *broken;        /* why the run is broken, or NULL */
    char *partial;       /* why the file cannot list every test, or NULL */
    bool hides_retries;  /* the runner writes failed attempts as passes */
    bool doubts_passes;  /* something failed that any of its tests may have caused */
    Facets *shared_keys; /* its keys are properties of a whole suite or run */
    Facets *tags;        /* what the file says of its run, `config` included */
    bool lifted;
    char *packages; /* a digest of the packages that were installed, or NULL */
    /* It looks as it would had the runner stopped at a failure, and its format does not tell more. */
    bool may_have_stopped_early;
    size_t unproven_passes;   /* those that are ambiguous or cached */
    const char *why_unproven; /* with what to use instead; may be NULL */
} FileSummary;

typedef struct {
    bool (*result)(void *data, const Result *result, GError **error);
    bool (*file_done)(void *data, const FileSummary *file, GError **error);
    void *data;
} ResultSink;
