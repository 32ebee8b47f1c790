/* A run's rows in the table `result_block`, whose layout schema/001-history.sql describes. */
#include "store/sqlite/sql.h"

#include <math.h>

enum { BLOCK_ROWS = 256, MOST_DIGITS = 16, MARK_STEP = 8 };
enum { COLUMN_TEST, COLUMN_STATE, COLUMN_FACETS, COLUMN_FAILURE, COLUMN_TIME, COLUMN_COUNT };

typedef guint64 Column[BLOCK_ROWS];

static void encode(const Column numbers, guint count, char *text)
{
    guint64 most = 0;
    size_t width = 0;
    for (guint i = 0; i < count; i++)
        most = MAX(most, numbers[i]);
    for (; most; most /= 10)
        width++;
    for (guint i = 0; i < count; i++) {
        guint64 rest = numbers[i];
        for (size_t digit = width; digit-- > 0; rest /= 10)
            text[i * width + digit] = (char)('0' + rest % 10);
    }
    text[count * width] = '\0';
}

static void save_block(Store *store, const Run *run, guint first, guint count)
{
    const double longest_seconds = 1e9;
    Column columns[COLUMN_COUNT];
    char texts[COLUMN_COUNT][BLOCK_ROWS * MOST_DIGITS + 1];
    const Row *rows = run_row(run, first);
    for (guint i = 0; i < count; i++) {
        bool timed = rows[i].duration >= 0 && rows[i].duration < longest_seconds;
        columns[COLUMN_TEST][i] = rows[i].test - rows->test;
        columns[COLUMN_STATE][i] = rows[i].outcome + (guint64)rows[i].marks * MARK_STEP;
        columns[COLUMN_FACETS][i] = rows[i].facets;
        columns[COLUMN_FAILURE][i] = rows[i].failure;
        columns[COLUMN_TIME][i] = timed ? (guint64)llround((double)rows[i].duration * G_USEC_PER_SEC) + 1 : 0;
    }
    for (int column = 0; column < COLUMN_COUNT; column++)
        encode(columns[column], count, texts[column]);
    sql_run(store,
            "INSERT INTO result_block VALUES (?, ?, ?, ?, CAST(? AS BLOB), CAST(? AS BLOB), CAST(? AS BLOB), "
            "CAST(? AS BLOB), CAST(? AS BLOB))",
            "iiiittttt", run->number, (gint64)first, (gint64)count, (gint64)rows->test, texts[COLUMN_TEST],
            texts[COLUMN_STATE], texts[COLUMN_FACETS], texts[COLUMN_FAILURE], texts[COLUMN_TIME]);
}

bool store_save_rows(Store *store, const Run *run, GError **error)
{
    sql_run(store, "DELETE FROM result_block WHERE run = ?", "i", run->number);
    for (guint first = 0; first < run->rows->len; first += BLOCK_ROWS)
        save_block(store, run, first, MIN(BLOCK_ROWS, run->rows->len - first));
    return sql_check(store, error);
}

/* The number in eight digits, the first of which is the lowest byte. Sets bits of `strays` for other bytes.
 */
static inline guint64 parse_eight(guint64 digits, guint64 *strays)
{
    digits ^= 0x3030303030303030;
    *strays |= (digits | (digits + 0x0606060606060606)) & 0xF0F0F0F0F0F0F0F0;
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
}

/* The `width` digits, at most eight, that end at `end`; the eight bytes before `end` can be read. */
static inline guint64 parse_digits(const char *end, size_t width, guint64 *strays)
{
    guint64 bytes, wanted = width ? G_MAXUINT64 << 8 * (sizeof bytes - width) : 0;
    memcpy(&bytes, end - sizeof bytes, sizeof bytes);
    return parse_eight((GUINT64_FROM_LE(bytes) & wanted) | (0x3030303030303030 & ~wanted), strays);
}

static bool decode(sqlite3_stmt *block, int index, guint count, Column numbers)
{
    const size_t word = sizeof(guint64);
    const void *stored = sqlite3_column_blob(block, index);
    size_t size = (size_t)sqlite3_column_bytes(block, index), width = size / count;
    if (width * count != size || width > MOST_DIGITS)
        return false;
    memset(numbers, 0, sizeof(Column));
    if (!size)
        return true;
    char text[sizeof(guint64) + BLOCK_ROWS * MOST_DIGITS];
    memset(text, 0, word);
    memcpy(text + word, stored, size);
    guint64 strays = 0;
    for (guint i = 0; i < count; i++)
        numbers[i] = parse_digits(text + word + (i + 1) * width, MIN(width, word), &strays);
    for (guint i = 0; width > word && i < count; i++)
        numbers[i] += parse_digits(text + (i + 1) * width, width - word, &strays) * 100000000;
    return !strays;
}

static bool load_block(sqlite3_stmt *block, GArray *rows)
{
    gint64 count = sqlite3_column_int64(block, 1), first_test = sqlite3_column_int64(block, 2);
    guint position = rows->len;
    Column columns[COLUMN_COUNT];
    bool ok = sqlite3_column_int64(block, 0) == position && count > 0 && count <= BLOCK_ROWS &&
              first_test > 0 && first_test < SQL_MOST_NUMBER;
    for (int column = 0; ok && column < COLUMN_COUNT; column++)
        ok = decode(block, 3 + column, (guint)count, columns[column]);
    if (!ok)
        return false;
    Row *row = &g_array_index(g_array_set_size(rows, position + (guint)count), Row, position);
    for (guint i = 0; i < count; i++, row++) {
        guint64 state = columns[COLUMN_STATE][i];
        *row = (Row){(guint32)(first_test + columns[COLUMN_TEST][i]),
                     (guint32)columns[COLUMN_FACETS][i],
                     (guint32)columns[COLUMN_FAILURE][i],
                     columns[COLUMN_TIME][i] ? (float)((double)(gint64)(columns[COLUMN_TIME][i] - 1) * 1e-6)
                                             : -1,
                     state % MARK_STEP,
                     (guint8)(state / MARK_STEP)};
        ok &= (columns[COLUMN_TEST][i] | columns[COLUMN_FACETS][i]) < SQL_MOST_NUMBER &&
              columns[COLUMN_FAILURE][i] < G_MAXINT32 && row->outcome < OUTCOME_COUNT &&
              (position + i ? row[-1].test <= row->test : !(row->marks & MARK_SAMPLE));
    }
    return ok;
}

bool store_load_rows(Store *store, Run *run, GError **error)
{
    sqlite3_stmt *block = sql_query(store,
                                    "SELECT position, count, first_test, tests, states, facets, failures, "
                                    "times FROM result_block WHERE run = ? ORDER BY position",
                                    "i", run->number);
    g_array_set_size(run->rows, 0);
    while (sql_step(store, block))
        if (!load_block(block, run->rows))
            sql_damaged(store, "a run's results are garbled");
    return sql_check(store, error);
}
