#include "remote/postgres/selected_rows.h"

#include "remote/parcel/parcel.h"
#include "remote/postgres/block.h"
#include "remote/postgres/bulk_copy.h"

enum { ANSWER_TOTAL, ANSWER_RESULTS, ANSWER_FACETS, ANSWER_FAILURES };

/* Gives the glossary's numbers by the parcel's. */
static GHashTable *read_numbered(GBytes *bytes, ParcelPart part, GlossaryReader *read_item,
                                 Glossary *glossary, GError **error)
{
    if (!parcel_check_size(part, g_bytes_get_size(bytes), error))
        return NULL;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    ByteCursor cursor = byte_cursor_open(bytes);
    while (byte_cursor_has_more(&cursor)) {
        guint64 own = byte_cursor_big_endian(&cursor, SQL_INTEGER);
        guint32 number = read_item(glossary, &cursor);
        g_hash_table_insert(numbers, GSIZE_TO_POINTER(own), GUINT_TO_POINTER(number));
    }
    if (!cursor.is_spoilt)
        return g_steal_pointer(&numbers);
    error_set(error, "its %s are garbled", parcel_part_names[part]);
    return NULL;
}

/* 0 stands for none on both sides. */
static guint32 look_up(GHashTable *numbers, guint64 own, ByteCursor *cursor)
{
    void *number = NULL;
    if (own && !g_hash_table_lookup_extended(numbers, GSIZE_TO_POINTER(own), NULL, &number))
        cursor->is_spoilt = true;
    return GPOINTER_TO_UINT(number);
}

typedef struct {
    const RowExpectation *expected;
    GHashTable *facets;
    GHashTable *failures;
    guint32 test; /* the server's number for that of the last row */
} RowParser;

static Row read_row(RowParser *parser, ByteCursor *cursor)
{
    guint64 test = byte_cursor_big_endian(cursor, SQL_INTEGER);
    guint64 state = byte_cursor_big_endian(cursor, SQL_SMALLINT);
    Row row = {.outcome = state % BLOCK_MARKS_STEP, .marks = (guint16)(state / BLOCK_MARKS_STEP)};
    row.test = look_up(parser->expected->test_numbers, test, cursor);
    row.facets = look_up(parser->facets, byte_cursor_big_endian(cursor, SQL_INTEGER), cursor);
    row.failure = look_up(parser->failures, byte_cursor_big_endian(cursor, SQL_INTEGER), cursor);
    row.duration = duration_from_stored(byte_cursor_big_endian(cursor, SQL_BIGINT));
    if (test != parser->test && !row_is_sample(&row))
        parser->test = test_set_next(parser->expected->tests, parser->test);
    cursor->is_spoilt |= !test || test != parser->test;
    cursor->is_spoilt |= row.outcome >= OUTCOME_COUNT || row.marks > ALL_MARKS;
    return row;
}

bool selected_rows_read(const Answer *answer, const RowExpectation *expected, GArray *rows, GError **error)
{
    guint64 total = answer_number(answer, 0, ANSWER_TOTAL);
    if (total != expected->most_results)
        return fail(error, "it has %" G_GUINT64_FORMAT " results, and %u were pushed", total,
                    expected->most_results);
    g_autoptr(GBytes) facet_bytes = answer_bytes(answer, 0, ANSWER_FACETS);
    g_autoptr(GBytes) failure_bytes = answer_bytes(answer, 0, ANSWER_FAILURES);
    g_autoptr(GHashTable) facets =
        read_numbered(facet_bytes, PART_FACETS, glossary_read_facets, expected->glossary, error);
    g_autoptr(GHashTable) failures =
        facets ? read_numbered(failure_bytes, PART_FAILURES, glossary_read_failure, expected->glossary, error)
               : NULL;
    if (!failures)
        return false;
    RowParser parser = {.expected = expected, .facets = facets, .failures = failures};
    g_autoptr(GBytes) results = answer_bytes(answer, 0, ANSWER_RESULTS);
    ByteCursor cursor = byte_cursor_open(results);
    while (byte_cursor_has_more(&cursor)) {
        Row row = read_row(&parser, &cursor);
        g_array_append_val(rows, row);
        cursor.is_spoilt |= rows->len > expected->most_results;
    }
    if (cursor.is_spoilt || test_set_next(expected->tests, parser.test))
        return fail(error, "its results are garbled");
    return true;
}
