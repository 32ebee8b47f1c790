/* A run: what is known about it, and its results as compact rows. */
#pragma once

#include "base/digest.h"
#include "model/history/outcome.h"
#include "model/match/facets.h"

/* The numbers refer to the History that holds the run; 0 is none. */
typedef struct {
    guint32 test;
    guint32 facets;
    guint32 failure; /* also a skip's reason */
    float duration;  /* seconds; negative if unknown */
    guint8 outcome;
    guint8 marks;
} Row;

typedef enum { RUN_RESULTS, RUN_LIST, RUN_VERIFY } RunKind;

/* Indexed by kind; ends with NULL. */
extern const char *const run_kind_names[];

typedef struct {
    Digest fingerprint; /* of its bytes and the flags that it came with */
    char *name;
    guint shard; /* 0 if it is not one */
} RunFile;

typedef struct {
    gint64 number; /* 0 until it is stored */
    char *name;
    RunKind kind;
    const char *config; /* interned */
    Facets *tags;
    Facets *shared_keys; /* its keys are properties that files gave to a whole suite: tags in all but name */
    gint64 at, stored_at;
    char *commit, *branch;
    bool dirty, lifted, claimed_complete;
    bool trimmed;  /* by `gc` */
    char *broken;  /* why, or NULL */
    char *partial; /* why its files cannot list every test, or NULL */
    guint shard_count;
    GArray *files; /* of RunFile */
    GArray *rows;  /* sorted by test once folded; a result's samples follow it */
    bool foreign;  /* made on a commit that HEAD does not contain */
} Run;

Run *run_new(void);
void run_free(Run *run);
void run_add_file(Run *run, Digest fingerprint, const char *name, guint shard);
bool run_has_file(const Run *run, Digest fingerprint);

/* Sorts rows by test and joins the repeats that have the same facets. */
void rows_fold(GArray *rows);
/* For the rows of one file whose runner writes failed attempts as passes. Call before rows_fold(). */
void rows_doubt_repeats(GArray *rows);
/* How many rows, from `start` on, belong to one test. */
static inline guint rows_span(const GArray *rows, guint start)
{
    guint end = start + 1;
    while (end < rows->len && g_array_index(rows, Row, end).test == g_array_index(rows, Row, start).test)
        end++;
    return end - start;
}

/* The result that stands for a test's rows: the one with the highest outcome. */
const Row *rows_worst(const Row *rows, guint count);

/* What keeps two parts that share a name from being one run, or NULL. */
char *run_conflict(const Run *run, const Run *part);
/* Adds another part of the same run, whose rows use the same numbers. */
void run_absorb(Run *run, const Run *part);
/* Someone who forgot --complete or --lifted gives the same files again with it. Returns whether that changed
 * the stored run. */
bool run_correct(Run *stored, const Run *header, guint files_given);
/* The first shard that has not arrived, or 0. */
guint run_missing_shard(const Run *run);
/* Why the run is broken, or NULL. */
const char *run_why_broken(const Run *run);
/* Why a run that claims to be complete is not, or NULL. */
char *run_why_incomplete(const Run *run);
bool run_is_complete(const Run *run);
/* Counts each test once. */
guint run_count(const Run *run, guint by_outcome[OUTCOME_COUNT]);
/* "run 3", "run 3 (nightly)", or "the given files". */
char *run_label(const Run *run);

static inline const Row *run_row(const Run *run, guint index)
{
    return &g_array_index(run->rows, Row, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
