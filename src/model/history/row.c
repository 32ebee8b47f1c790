#include "model/history/row.h"

#include "base/order.h"

static int compare_tests(const void *a, const void *b)
{
    return order_numbers(((const Row *)a)->test, ((const Row *)b)->test);
}

/* The sort is stable, so samples stay behind their result. */
static void sort_by_test(GArray *rows)
{
    for (guint i = 1; i < rows->len; i++) {
        if (rows_at(rows, i - 1)->test > rows_at(rows, i)->test) {
            g_array_sort(rows, compare_tests);
            return;
        }
    }
}

const Row *rows_worst(const Row *rows, guint count)
{
    const Row *worst = rows;
    for (guint i = 1; i < count; i++)
        if (!(rows[i].marks & MARK_SAMPLE) && rows[i].outcome > worst->outcome)
            worst = &rows[i];
    return worst;
}

bool rows_have_failure(const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++)
        if (outcome_is_failing(rows_at(rows, i)->outcome))
            return true;
    return false;
}

void rows_doubt_repeats(GArray *rows)
{
    sort_by_test(rows);
    for (guint start = 0, span; start < rows->len; start += span) {
        span = rows_span(rows, start);
        for (guint i = start; span > 1 && i < start + span; i++)
            if (outcome_is_passing(rows_at(rows, i)->outcome))
                rows_at(rows, i)->marks |= MARK_DOUBTFUL;
    }
}

static bool is_sure_pass(const Row *row)
{
    return outcome_is_passing(row->outcome) && !(row->marks & MARK_DOUBTFUL);
}

static bool is_unproven_pass(const Row *row)
{
    return outcome_is_passing(row->outcome) && row->marks & MARKS_NO_PROOF && !(row->marks & MARK_MIXED);
}

static void join_repeat(Row *kept, const Row *repeat)
{
    /* One run is often reported in two formats, of which only one can tell. */
    if (is_unproven_pass(repeat) && outcome_ran(kept->outcome))
        return;
    if (is_unproven_pass(kept) && outcome_ran(repeat->outcome)) {
        *kept = *repeat;
        return;
    }
    const Row *winner = repeat->outcome > kept->outcome ? repeat : kept;
    const Row *loser = winner == kept ? repeat : kept;
    Row joined = *winner;
    joined.marks |= loser->marks & (MARK_MIXED | MARK_CRASH);
    if (outcome_is_failing(winner->outcome) && is_sure_pass(loser))
        joined.marks |= MARK_MIXED;
    if (outcome_is_passing(winner->outcome))
        joined.marks |= loser->marks & MARK_DOUBTFUL;
    if (outcome_is_failing(loser->outcome) && !(loser->marks & MARK_FROM_SAMPLES))
        joined.marks &= (guint16)~MARK_FROM_SAMPLES;
    if (loser->outcome == OUTCOME_SKIP && !(loser->marks & MARK_INAPPLICABLE))
        joined.marks &= (guint16)~MARK_INAPPLICABLE;
    *kept = joined;
}

typedef struct {
    Row row;
    guint group; /* the results of one test that have the same facets */
} GroupedRow;

static int compare_groups(const void *a, const void *b)
{
    const GroupedRow *x = a;
    const GroupedRow *y = b;
    if (x->group != y->group)
        return order_numbers(x->group, y->group);
    return order_numbers(row_is_sample(&x->row), row_is_sample(&y->row));
}

/* Writes the folded form of one test's rows at `out`, which may overlap them, and returns its length. */
static guint fold_test(const Row *rows, guint count, Row *out)
{
    g_autoptr(GArray) grouped = g_array_sized_new(FALSE, FALSE, sizeof(GroupedRow), count);
    g_autoptr(GHashTable) position_of = g_hash_table_new(NULL, NULL);
    guint group = 0;
    for (guint i = 0; i < count; i++) {
        if (!(rows[i].marks & MARK_SAMPLE)) {
            void *facets = GUINT_TO_POINTER(rows[i].facets);
            void *position;
            if (g_hash_table_lookup_extended(position_of, facets, NULL, &position)) {
                group = GPOINTER_TO_UINT(position);
                join_repeat(&g_array_index(grouped, GroupedRow, group).row, &rows[i]);
                continue;
            }
            group = grouped->len;
            g_hash_table_insert(position_of, facets, GUINT_TO_POINTER(group));
        }
        GroupedRow next = {.row = rows[i], .group = group};
        g_array_append_val(grouped, next);
    }
    g_array_sort(grouped, compare_groups);
    for (guint i = 0; i < grouped->len; i++)
        out[i] = g_array_index(grouped, GroupedRow, i).row;
    return grouped->len;
}

static bool has_each_test_once_in_order(const GArray *rows)
{
    for (guint i = 1; i < rows->len; i++)
        if (rows_at(rows, i - 1)->test >= rows_at(rows, i)->test)
            return false;
    return true;
}

void rows_fold(GArray *rows)
{
    if (has_each_test_once_in_order(rows))
        return;
    sort_by_test(rows);
    guint kept = 0;
    for (guint start = 0, span; start < rows->len; start += span) {
        span = rows_span(rows, start);
        if (span == 1)
            *rows_at(rows, kept++) = *rows_at(rows, start);
        else
            kept += fold_test(rows_at(rows, start), span, rows_at(rows, kept));
    }
    g_array_set_size(rows, kept);
}

void rows_doubt_passes(GArray *rows)
{
    for (guint i = 0; i < rows->len; i++)
        if (outcome_is_passing(rows_at(rows, i)->outcome))
            rows_at(rows, i)->marks |= MARK_DOUBTFUL;
}

/* Failures may differ, since a remote need not hold their texts. */
static bool are_copies(const Row *rows, const Row *others, guint count)
{
    for (guint i = 0; i < count; i++) {
        unsigned other_marks = (rows[i].marks ^ others[i].marks) & ~(unsigned)MARK_NO_TEXT;
        if (rows[i].facets != others[i].facets || rows[i].outcome != others[i].outcome || other_marks)
            return false;
    }
    return true;
}

void rows_drop_copies(GArray *rows, const GArray *known)
{
    guint kept = 0;
    guint at = 0;
    for (guint start = 0, span; start < rows->len; start += span) {
        span = rows_span(rows, start);
        const Row *first = rows_at(rows, start);
        while (at < known->len && rows_at(known, at)->test < first->test)
            at++;
        bool is_known = at < known->len && rows_at(known, at)->test == first->test;
        if (is_known && rows_span(known, at) == span && are_copies(first, rows_at(known, at), span))
            continue;
        memmove(rows_at(rows, kept), first, span * sizeof *first);
        kept += span;
    }
    g_array_set_size(rows, kept);
}
