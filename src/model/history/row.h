/* One result or sample in compact form, and how the repeats of a test within a run become one result. */
#pragma once

#include "model/history/outcome.h"

#include <glib.h>
#include <math.h>

/* The numbers refer to the History that holds the run; 0 is none. */
typedef struct {
    guint32 test;
    guint32 facets;
    guint32 failure; /* also a skip's reason */
    float duration;  /* seconds; negative if unknown */
    guint8 outcome;
    guint16 marks;
} Row;

static inline GArray *rows_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Row));
}

static inline Row *rows_at(const GArray *rows, guint index)
{
    return &g_array_index(rows, Row, index);
}

static inline bool row_is_sample(const Row *row)
{
    return row->marks & MARK_SAMPLE;
}

static inline bool row_is_inapplicable(const Row *row)
{
    return row->outcome == OUTCOME_SKIP && row->marks & MARK_INAPPLICABLE;
}

/* The first row after `result` that is not one of its samples, or `end`. */
static inline const Row *row_skip_samples(const Row *result, const Row *end)
{
    const Row *next = result + 1;
    while (next < end && row_is_sample(next))
        next++;
    return next;
}

/* How many rows, from `start` on, belong to one test. */
static inline guint rows_span(const GArray *rows, guint start)
{
    guint end = start + 1;
    while (end < rows->len && rows_at(rows, end)->test == rows_at(rows, start)->test)
        end++;
    return end - start;
}

/* A duration is stored as its microseconds plus 1, or as 0 if it is unknown. */
static inline guint64 duration_to_stored(float seconds)
{
    const double longest_seconds = 1e9;
    if (!(seconds >= 0 && seconds < longest_seconds))
        return 0;
    return (guint64)llround((double)seconds * G_USEC_PER_SEC) + 1;
}

static inline float duration_from_stored(guint64 stored)
{
    return stored ? (float)((double)(stored - 1) * 1e-6) : -1;
}

/* The result that stands for a test's rows: the one with the highest outcome. */
const Row *rows_worst(const Row *rows, guint count);
bool rows_have_failure(const GArray *rows);

/* Sorts rows by test and joins the repeats that have the same facets. */
void rows_fold(GArray *rows);
/* For the rows of one file whose runner writes failed attempts as passes. Call before rows_fold(). */
void rows_doubt_repeats(GArray *rows);
void rows_doubt_passes(GArray *rows);
/* Drops each test whose rows are just as in `known`. Both are folded. Folding them together would double the
 * samples of a file that both have. */
void rows_drop_copies(GArray *rows, const GArray *known);
