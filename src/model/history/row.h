/* One result or sample in compact form, and how the repeats of a test within a run become one result. */
#pragma once

#include "model/history/outcome.h"

#include <glib.h>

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

/* The result that stands for a test's rows: the one with the highest outcome. */
const Row *rows_worst(const Row *rows, guint count);
bool rows_have_failure(const GArray *rows);

/* Sorts rows by test and joins the repeats that have the same facets. */
void rows_fold(GArray *rows);
/* For the rows of one file whose runner writes failed attempts as passes. Call before rows_fold(). */
void rows_doubt_repeats(GArray *rows);
void rows_doubt_passes(GArray *rows);
