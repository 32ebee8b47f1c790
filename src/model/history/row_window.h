/* A short stretch of a stored run's rows. Moving it along the tests reads the run once, in little memory. */
#pragma once

#include "base/error.h"
#include "model/history/run.h"

typedef struct {
    GArray *rows;
    guint32 first_test, end_test; /* it has every row of the tests in this range */
    guint next_position;          /* in the run, of the row after its last */
    guint cursor;                 /* in `rows`, where the next test is likely to be */
} RowWindow;

/* Where the rows of stored runs come from. */
typedef struct {
    /* Moves the window so that it starts at `test`, and holds about `size` rows. */
    bool (*move)(void *data, const Run *run, guint32 test, guint size, RowWindow *window, GError **error);
    void *data;
} RowSource;

void row_window_clear(RowWindow *window);

static inline bool row_window_covers(const RowWindow *window, guint32 test)
{
    return test >= window->first_test && test < window->end_test;
}

/* The rows of a test that it covers; `count` may be 0. */
const Row *row_window_find(RowWindow *window, guint32 test, guint *count);
