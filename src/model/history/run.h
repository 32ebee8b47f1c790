/* A run: what is known about it, and its results while they are in memory. */
#pragma once

#include "base/digest.h"
#include "model/history/code.h"
#include "model/history/row.h"
#include "model/history/standing.h"
#include "model/history/unpulled.h"
#include "model/match/facets.h"

typedef enum { RUN_RESULTS, RUN_LIST, RUN_VERIFY } RunKind;

/* Indexed by kind; ends with NULL. */
extern const char *const run_kind_names[];

typedef struct {
    Digest fingerprint; /* of its bytes and the flags that it came with */
    Digest content;     /* of its bytes alone; empty in a run that 0.1.0 stored */
    gint64 written_at;  /* its own timestamp, or 0 */
    char *name;
    guint shard; /* 0 if it is not one */
} RunFile;

typedef struct {
    gint64 first, last; /* those of its oldest and its newest file */
    gint64 stored;
    bool is_ahead; /* a file was dated after it was stored, so its clock is wrong */
} RunTimes;

/* What a run tested. Any of it may be unknown. */
typedef struct {
    char *commit, *branch;
    gint64 committed_at;
    ObjectId tree; /* with the uncommitted changes */
    bool dirty;
    GArray *changes; /* of FileChange, if it is dirty; NULL in a run that 0.1.0 stored */
    char *packages;  /* a digest of those that were installed */
    GBytes *entries; /* see entry_set.h */
    GBytes *masks;   /* see mask_list.h */
} RunCode;

/* Hardly anyone gives pytest a higher --maxfail. */
enum { MOST_FAILURES_BEFORE_STOP = 20 };
enum { MOST_SHARDS = 100000 };

typedef struct {
    guint tests;
    guint masked;    /* a skip, xfail or flaky entry covered the test, or one of its samples */
    guint passing;   /* those of them that passed */
    guint by_runner; /* reported as skipped or as expected to fail, under an entry or not */
} MaskCounts;

/* An array of the four numbers, or NULL if there are no tests. */
Json *mask_counts_to_json(const MaskCounts *counts);
/* Zeros for anything but such an array. */
MaskCounts mask_counts_from_json(Json *array);

/* How much of the suite a run holds. */
typedef struct {
    bool claimed_complete;
    bool may_have_stopped_early; /* it looks as a run of `pytest -x` does */
    bool exited_badly;           /* for files that are being read; see exit_status.h */
    bool trimmed;                /* by `gc` */
    char *broken;                /* why, or NULL */
    char *partial;               /* why its files cannot list every test, or NULL */
    guint shard_count;
    MaskCounts before_trim; /* zeros unless `gc` has counted them */
} RunExtent;

typedef struct {
    gint64 number; /* 0 until it is stored */
    guint index;   /* in its History */
    char *name;
    RunKind kind;
    bool lifted;
    const char *config; /* interned */
    Facets *tags;
    Facets *shared_keys; /* its keys are properties that files gave to a whole suite */
    GArray *files;       /* of RunFile */

    RunTimes times;
    RunCode code;
    RunExtent extent;
    Standing standing;

    /* Sorted by test once folded; a result's samples follow it. NULL while they are only in the store. */
    GArray *rows;
    guint stored_counts[OUTCOME_COUNT]; /* for run_count() while `rows` is NULL, or not all */
    Unpulled *unpulled;                 /* NULL if all its results are here */
} Run;

Run *run_new(void);
void run_free(Run *run);
/* An array that frees its runs. A run that is taken out of it may leave a NULL. */
GPtrArray *runs_new(void);
/* Copies the name. */
void run_add_file(Run *run, const RunFile *file);

/* Dates a new run by the oldest and the newest time that it claims. */
void run_set_times(Run *run, gint64 first, gint64 last);
/* For a run from another machine. If that one's clock is ahead, its passes would outrank later failures. */
void run_doubt_future_times(Run *run, gint64 now);
/* Doubt counts against removal: a pass is as old as it could be, and a failure as new. */
gint64 run_earliest_time(const Run *run);
gint64 run_latest_time(const Run *run);
/* The best guess, for ages. */
gint64 run_likely_time(const Run *run);

/* Whether the two surely ran on one tree. */
bool run_has_same_code(const Run *run, const Run *other);
/* Whether they surely had different packages installed. */
bool run_has_other_packages(const Run *run, const Run *other);

/* The first shard that has not arrived, or 0. */
guint run_missing_shard(const Run *run);
/* Why the run is broken, or NULL. */
const char *run_why_broken(const Run *run);
/* Why a run that claims to be complete is not, or NULL. */
char *run_why_incomplete(const Run *run);
bool run_is_complete(const Run *run);
/* Counts each test once. `by_outcome` may be NULL. */
guint run_count(const Run *run, guint by_outcome[OUTCOME_COUNT]);
/* The tests of `rows`, which are its own, and those that were not pulled. */
TestSet *run_test_set(const Run *run, const GArray *rows);
/* "run 3", "run 3 (nightly)", or "the given files". */
char *run_label(const Run *run);

/* Whether what passed in it, and what it lacks, says something about this checkout. */
static inline bool run_counts(const Run *run)
{
    return run->standing.credit == CREDIT_FULL;
}

/* Whether even its failures say nothing about this checkout. */
static inline bool run_is_foreign(const Run *run)
{
    return run->standing.failure_weight == WEIGHT_NONE;
}

static inline bool run_left_unpulled(const Run *run, guint32 test)
{
    return run->unpulled && test_set_has(run->unpulled->tests, test);
}

static inline RunFile *run_file(const Run *run, guint index)
{
    return &g_array_index(run->files, RunFile, index);
}

static inline const Row *run_row(const Run *run, guint index)
{
    return rows_at(run->rows, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
