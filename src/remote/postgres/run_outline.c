#include "remote/postgres/run_outline.h"

#include "model/judge/facet_keys.h"
#include "remote/parcel/parcel.h"

static Digest digest_of(const char *parcel_name, const void *body, size_t size)
{
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, parcel_name);
    hasher_add(hasher, body, size);
    return hasher_digest(hasher);
}

/* For each span of consecutive numbers: how far it starts after the last, and its length. */
static void pack_tests(const TestSet *tests, GString *bytes)
{
    guint32 end = 0;
    for (guint32 first = test_set_next(tests, 0); first; first = test_set_next(tests, end)) {
        bytes_append_number(bytes, first - end);
        end = first;
        while (test_set_has(tests, end))
            end++;
        bytes_append_number(bytes, end - first);
    }
}

static void unpack_tests(ByteCursor *cursor, guint most, TestSet *tests)
{
    guint64 end = 0;
    guint64 count = 0;
    while (byte_cursor_has_more(cursor)) {
        guint64 first = end + byte_cursor_number(cursor);
        guint64 length = byte_cursor_number(cursor);
        end = first + length;
        count += length;
        cursor->is_spoilt |= !first || first > SERVER_MOST_TESTS || count > most;
        for (guint64 test = first; test < end && !cursor->is_spoilt; test++)
            test_set_add(tests, (guint32)test);
    }
}

static void pack_keys(const Run *run, const History *history, GString *bytes)
{
    g_autoptr(GHashTable) property_keys = word_set_new();
    g_autoptr(GHashTable) sample_keys = word_set_new();
    for (guint i = 0; i < run->rows->len; i++) {
        const Row *row = run_row(run, i);
        key_set_add(row_is_sample(row) ? sample_keys : property_keys, history_facets(history, row->facets));
    }
    word_set_pack(property_keys, bytes);
    word_set_pack(sample_keys, bytes);
}

GString *run_outline_pack(const char *parcel_name, const Run *run, const History *history)
{
    g_autoptr(GString) body = g_string_new(NULL);
    bytes_append_number(body, run->rows->len);
    guint counts[OUTCOME_COUNT];
    run_count(run, counts);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        bytes_append_number(body, counts[outcome]);
    pack_keys(run, history, body);
    g_autoptr(TestSet) tests = run_test_set(run, run->rows);
    pack_tests(tests, body);
    GString *bytes = g_string_new(NULL);
    Digest digest = digest_of(parcel_name, body->str, body->len);
    bytes_append_text(bytes, digest.hex);
    return g_string_append_len(bytes, body->str, (gssize)body->len);
}

static guint unpack_count(ByteCursor *cursor)
{
    guint64 count = byte_cursor_number(cursor);
    cursor->is_spoilt |= count > PARCEL_MOST_RESULTS;
    return cursor->is_spoilt ? 0 : (guint)count;
}

bool run_outline_unpack(const char *parcel_name, GBytes *bytes, RunOutline *outline, GError **error)
{
    ByteCursor cursor = byte_cursor_open(bytes);
    const char *pushed = byte_cursor_text(&cursor);
    Digest digest = digest_of(parcel_name, cursor.at, (size_t)(cursor.end - cursor.at));
    if (!g_str_equal(pushed, digest.hex))
        return fail(error, "its list of tests is not what was pushed");
    *outline = (RunOutline){.results = unpack_count(&cursor), .contents = unpulled_new()};
    guint test_count = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        outline->counts[outcome] = unpack_count(&cursor);
        test_count += outline->counts[outcome];
    }
    word_set_unpack(outline->contents->property_keys, &cursor);
    word_set_unpack(outline->contents->sample_keys, &cursor);
    unpack_tests(&cursor, outline->results, outline->contents->tests);
    if (cursor.is_spoilt || test_count != test_set_count(outline->contents->tests))
        return fail(error, "its list of tests is garbled, or past the limit of %d results",
                    PARCEL_MOST_RESULTS);
    return true;
}

void run_outline_clear(RunOutline *outline)
{
    g_clear_pointer(&outline->contents, unpulled_free);
}
