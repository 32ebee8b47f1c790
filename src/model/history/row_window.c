#include "model/history/row_window.h"

void row_window_clear(RowWindow *window)
{
    g_clear_pointer(&window->rows, g_array_unref);
    *window = (RowWindow){0};
}

/* Whether the rows of `test`, if there are any, start at `index`. */
static bool is_start_of(const GArray *rows, guint index, guint32 test)
{
    return (index == 0 || rows_at(rows, index - 1)->test < test) &&
           (index == rows->len || rows_at(rows, index)->test >= test);
}

static guint search_start(const GArray *rows, guint32 test)
{
    guint low = 0;
    guint high = rows->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (rows_at(rows, middle)->test < test)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Row *row_window_find(RowWindow *window, guint32 test, guint *count)
{
    const GArray *rows = window->rows;
    guint start = window->cursor;
    if (start > rows->len || !is_start_of(rows, start, test))
        start = search_start(rows, test);
    bool has_test = start < rows->len && rows_at(rows, start)->test == test;
    *count = has_test ? rows_span(rows, start) : 0;
    window->cursor = start + *count;
    return has_test ? rows_at(rows, start) : NULL;
}
