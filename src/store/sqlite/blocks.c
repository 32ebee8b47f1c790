#include "store/sqlite/blocks.h"

enum { BLOCK_ROWS = 256, MOST_DIGITS = 16, MARK_STEP = 8 };
enum { COLUMN_TEST, COLUMN_STATE, COLUMN_FACETS, COLUMN_FAILURE, COLUMN_TIME, COLUMN_COUNT };

enum { FIELD_POSITION, FIELD_COUNT, FIELD_FIRST_TEST, FIELD_FIRST_COLUMN };

typedef guint64 Column[BLOCK_ROWS];

/* A number below 100,000,000 as eight digits, the first of which is the lowest byte. Each step halves every
 * group of digits at once; the multiplications and shifts divide by 100 and by 10. */
static inline guint64 spell_eight(guint64 number)
{
    guint64 fours = number / 10000 | (number % 10000) << 32;
    guint64 hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    guint64 twos = hundreds | (fours - hundreds * 100) << 16;
    guint64 tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return (tens | (twos - tens * 10) << 8) | 0x3030303030303030;
}

/* Writes from one to eight digits, and overwrites what follows them up to eight bytes. Returns their end. */
static inline char *write_digits(char *out, guint64 number, size_t width)
{
    guint64 bytes = GUINT64_TO_LE(spell_eight(number) >> 8 * (sizeof bytes - width));
    memcpy(out, &bytes, sizeof bytes);
    return out + width;
}

static void encode(const Column numbers, guint count, char *text)
{
    const size_t word = sizeof(guint64);
    guint64 most = 0;
    size_t width = 0;
    for (guint i = 0; i < count; i++)
        most = MAX(most, numbers[i]);
    for (; most; most /= 10)
        width++;
    for (guint i = 0; width > 0 && i < count; i++) {
        if (width <= word) {
            text = write_digits(text, numbers[i], width);
        } else {
            text = write_digits(text, numbers[i] / 100000000, width - word);
            text = write_digits(text, numbers[i] % 100000000, word);
        }
    }
    *text = '\0';
}

static void save_block(Store *store, const Run *run, guint first, guint count)
{
    Column columns[COLUMN_COUNT];
    char texts[COLUMN_COUNT][BLOCK_ROWS * MOST_DIGITS + 1];
    const Row *rows = run_row(run, first);
    for (guint i = 0; i < count; i++) {
        columns[COLUMN_TEST][i] = rows[i].test - rows->test;
        columns[COLUMN_STATE][i] = rows[i].outcome + (guint64)rows[i].marks * MARK_STEP;
        columns[COLUMN_FACETS][i] = rows[i].facets;
        columns[COLUMN_FAILURE][i] = rows[i].failure;
        columns[COLUMN_TIME][i] = duration_to_stored(rows[i].duration);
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
    if (sqlite3_changes(store->db))
        sql_script(store, "UPDATE setting SET value = value + 1 WHERE name = 'rewrites'");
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
    guint64 bytes;
    guint64 wanted = width ? G_MAXUINT64 << 8 * (sizeof bytes - width) : 0;
    memcpy(&bytes, end - sizeof bytes, sizeof bytes);
    return parse_eight((GUINT64_FROM_LE(bytes) & wanted) | (0x3030303030303030 & ~wanted), strays);
}

static bool decode(sqlite3_stmt *block, int index, guint count, Column numbers)
{
    const size_t word = sizeof(guint64);
    const void *stored = sqlite3_column_blob(block, index);
    size_t size = (size_t)sqlite3_column_bytes(block, index);
    size_t width = size / count;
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

static Row decode_row(Column *columns, guint index, gint64 first_test)
{
    guint64 state = columns[COLUMN_STATE][index];
    return (Row){
        .test = (guint32)(first_test + columns[COLUMN_TEST][index]),
        .facets = (guint32)columns[COLUMN_FACETS][index],
        .failure = (guint32)columns[COLUMN_FAILURE][index],
        .duration = duration_from_stored(columns[COLUMN_TIME][index]),
        .outcome = state % MARK_STEP,
        .marks = (guint16)(state / MARK_STEP),
    };
}

/* Appends the block's rows. Returns whether they make sense. */
static bool load_block(sqlite3_stmt *block, GArray *rows)
{
    gint64 count = sqlite3_column_int64(block, FIELD_COUNT);
    gint64 first_test = sqlite3_column_int64(block, FIELD_FIRST_TEST);
    if (count <= 0 || count > BLOCK_ROWS || first_test <= 0 || first_test >= SQL_MOST_NUMBER)
        return false;
    Column columns[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (!decode(block, FIELD_FIRST_COLUMN + column, (guint)count, columns[column]))
            return false;
    guint start = rows->len;
    guint32 previous_test = start ? rows_at(rows, start - 1)->test : 0;
    g_array_set_size(rows, start + (guint)count);
    Row *loaded = rows_at(rows, start);
    bool is_sound = true;
    for (guint i = 0; i < count; i++) {
        loaded[i] = decode_row(columns, i, first_test);
        is_sound &= (columns[COLUMN_TEST][i] | columns[COLUMN_FACETS][i]) < SQL_MOST_NUMBER;
        is_sound &= columns[COLUMN_FAILURE][i] < G_MAXINT32;
        is_sound &= loaded[i].outcome < OUTCOME_COUNT && previous_test <= loaded[i].test;
        previous_test = loaded[i].test;
    }
    bool starts_run = sqlite3_column_int64(block, FIELD_POSITION) == 0;
    return is_sound && !(starts_run && row_is_sample(loaded));
}

/* The position of the first block that can hold rows of `test`. They may start at the end of a block. */
static gint64 find_start(Store *store, gint64 run, guint32 test, const RowWindow *window)
{
    gint64 position = sql_run(store,
                              "SELECT position FROM result_block WHERE run = ? AND first_test < ?"
                              " ORDER BY first_test DESC, position DESC LIMIT 1",
                              "ii", run, (gint64)test);
    const GArray *rows = window->rows;
    bool is_past_window = rows && rows->len && rows_at(rows, rows->len - 1)->test < test;
    return is_past_window ? MAX(position, window->next_position) : position;
}

void blocks_move_window(Store *store, gint64 run, guint32 test, guint size, RowWindow *window)
{
    gint64 position = find_start(store, run, test, window);
    GArray *rows = window->rows ? g_array_set_size(window->rows, 0) : rows_new();
    *window = (RowWindow){.rows = rows, .first_test = test, .end_test = G_MAXUINT32};
    sqlite3_stmt *block =
        sql_query(store,
                  "SELECT position, count, first_test, tests, states, facets, failures, times"
                  " FROM result_block WHERE run = ? AND position >= ? ORDER BY position",
                  "ii", run, position);
    while (sql_step(store, block)) {
        gint64 first_test = sqlite3_column_int64(block, FIELD_FIRST_TEST);
        if (rows->len >= size && first_test > test) {
            window->end_test = (guint32)first_test;
            break;
        }
        if (sqlite3_column_int64(block, FIELD_POSITION) != position + rows->len || !load_block(block, rows))
            sql_damaged(store, "a run's results are garbled");
    }
    sqlite3_reset(block);
    window->next_position = (guint)position + rows->len;
}
