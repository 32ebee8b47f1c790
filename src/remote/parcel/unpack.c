#include "remote/parcel/unpack.h"

#include "base/byte_cursor.h"
#include "base/digest.h"
#include "base/size.h"
#include "base/text.h"
#include "model/history/entry_set.h"
#include "remote/parcel/run_json.h"

/* Names that share their starts can be far longer than the part that holds them. */
#define MOST_NAME_BYTES GIBIBYTE

/* Each array gives the glossary's numbers by the parcel's, which start at 1. */
typedef struct {
    const Parcel *parcel;
    Glossary *glossary;
    guint results;
    GArray *tests;
    GArray *facets;
    GArray *failures;
} Unpacker;

static bool fail_garbled(ParcelPart part, GError **error)
{
    return fail(error, "its part '%s' is garbled", parcel_part_names[part]);
}

static Json *parse_header(const Parcel *parcel, GError **error)
{
    gsize size;
    const char *bytes = g_bytes_get_data(parcel->parts[PART_HEADER], &size);
    g_autofree char *text = g_strndup(size ? bytes : "", size);
    g_autoptr(Json) root = json_parse(text, PARCEL_MOST_JSON_DEPTH);
    if (json_member_number(root, "format", 0) == PARCEL_FORMAT)
        return g_steal_pointer(&root);
    fail_garbled(PART_HEADER, error);
    return NULL;
}

static bool count_results(Json *header, guint *results, GError **error)
{
    double count = json_member_number(header, "results", -1);
    if (count > PARCEL_MOST_RESULTS)
        return fail(error, "it is past the limit of %d results; split it into shards", PARCEL_MOST_RESULTS);
    if (!(count >= 0))
        return fail_garbled(PART_HEADER, error);
    *results = (guint)count;
    return true;
}

static bool check_facet_limits(const Parcel *parcel, GError **error)
{
    ByteCursor cursor = byte_cursor_open(parcel->parts[PART_FACETS]);
    while (byte_cursor_has_more(&cursor)) {
        const char *line = byte_cursor_text(&cursor);
        /* Each value takes more than a byte, so few lines need parsing. */
        if (strlen(line) <= MOST_FACET_VALUES)
            continue;
        g_autoptr(Facets) facets = facets_parse_checked(line);
        if (!facets)
            return fail(error, "a result's facets are past the limit of %d values, or of 32 MiB",
                        MOST_FACET_VALUES);
    }
    return true;
}

bool parcel_check_limits(const Parcel *parcel, GError **error)
{
    for (int part = 0; part < PART_COUNT; part++)
        if (!parcel_check_size(part, g_bytes_get_size(parcel->parts[part]), error))
            return false;
    g_autoptr(Json) header = parse_header(parcel, error);
    g_autoptr(Run) run = header ? run_from_json(header, error) : NULL;
    guint results;
    return run && count_results(header, &results, error) && check_facet_limits(parcel, error);
}

static bool check_digest(const Parcel *parcel, Json *header, ParcelPart part, GError **error)
{
    GBytes *bytes = parcel->parts[part];
    Digest digest = digest_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (json_member_is(json_member(header, "parts"), parcel_part_names[part], digest.hex))
        return true;
    return fail(error, "its part '%s' is not what was pushed", parcel_part_names[part]);
}

static bool check_name(const Parcel *parcel, const Run *run, GError **error)
{
    g_autofree char *name = parcel_make_name(run->times.stored, parcel->parts[PART_HEADER]);
    return g_str_equal(name, parcel->name) || fail(error, "its header is not what was pushed");
}

static bool unpack_entries(const Parcel *parcel, Json *header, Run *run, GError **error)
{
    if (!check_digest(parcel, header, PART_ENTRIES, error))
        return false;
    if (g_bytes_get_size(parcel->parts[PART_ENTRIES]) % sizeof(EntryDigest))
        return fail_garbled(PART_ENTRIES, error);
    if (json_member_true(header, "has_entries"))
        run->code.entries = g_bytes_ref(parcel->parts[PART_ENTRIES]);
    return true;
}

static bool unpack_masks(const Parcel *parcel, Json *header, Run *run, GError **error)
{
    if (!json_has(json_member(header, "parts"), parcel_part_names[PART_MASKS]))
        return true;
    if (!check_digest(parcel, header, PART_MASKS, error))
        return false;
    if (g_bytes_get_size(parcel->parts[PART_MASKS]))
        run->code.masks = g_bytes_ref(parcel->parts[PART_MASKS]);
    return true;
}

static Run *read_run(const Parcel *parcel, Json *header, GError **error)
{
    g_autoptr(Run) run = run_from_json(header, error);
    if (!run || !check_name(parcel, run, error) || !unpack_entries(parcel, header, run, error) ||
        !unpack_masks(parcel, header, run, error))
        return NULL;
    return g_steal_pointer(&run);
}

Run *parcel_unpack_header(const Parcel *parcel, GError **error)
{
    g_autoptr(Json) header = parse_header(parcel, error);
    return header ? read_run(parcel, header, error) : NULL;
}

/* Turns the text of the test before into that of the next. */
static void read_difference(ByteCursor *cursor, GString *text)
{
    guint64 shared = byte_cursor_number(cursor);
    if (shared > text->len)
        cursor->is_spoilt = true;
    g_string_truncate(text, shared);
    g_string_append(text, byte_cursor_text(cursor));
}

static bool unpack_tests(Unpacker *unpacker, GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(GString) suite = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) address = g_string_new(NULL);
    ByteCursor cursor = byte_cursor_open(unpacker->parcel->parts[PART_TESTS]);
    guint64 total = 0;
    while (byte_cursor_has_more(&cursor)) {
        read_difference(&cursor, suite);
        read_difference(&cursor, name);
        read_difference(&cursor, address);
        if (cursor.is_spoilt || (!suite->len && !name->len) || unpacker->tests->len > unpacker->results)
            return fail_garbled(PART_TESTS, error);
        total += suite->len + name->len + address->len;
        if (suite->len + name->len > TEST_MOST_BYTES || total > MOST_NAME_BYTES)
            return fail(error, "its tests' names are past the limit of 64 KiB each, or 1 GiB in all");
        test_format_id(id, suite->str, name->str);
        Test test = {
            .id = id->str,
            .suite = suite->str,
            .name = name->str,
            .address = text_or(address->str, NULL),
        };
        guint32 number = history_intern_test(unpacker->glossary->names, &test);
        g_array_append_val(unpacker->tests, number);
    }
    return true;
}

static bool unpack_items(Unpacker *unpacker, ParcelPart part, GlossaryReader *read_item, GArray *numbers,
                         GError **error)
{
    ByteCursor cursor = byte_cursor_open(unpacker->parcel->parts[part]);
    while (byte_cursor_has_more(&cursor)) {
        guint32 number = read_item(unpacker->glossary, &cursor);
        if (cursor.is_spoilt || numbers->len > unpacker->results)
            return fail_garbled(part, error);
        g_array_append_val(numbers, number);
    }
    return true;
}

static guint32 look_up(const GArray *numbers, guint64 own, ByteCursor *cursor)
{
    if (own < numbers->len)
        return g_array_index(numbers, guint32, own);
    cursor->is_spoilt = true;
    return 0;
}

static void read_states(const Unpacker *unpacker, ByteCursor *cursor, GArray *rows)
{
    guint test = 0;
    for (guint i = 0; i < rows->len; i++) {
        guint64 state = byte_cursor_number(cursor);
        guint64 outcome = state % STATE_MARKS_STEP / STATE_OUTCOME_STEP;
        guint64 marks = state / STATE_MARKS_STEP;
        bool starts_test = state & STATE_STARTS_TEST;
        if (starts_test)
            test++;
        if (!test || outcome >= OUTCOME_COUNT || marks > ALL_MARKS || (starts_test && marks & MARK_SAMPLE))
            cursor->is_spoilt = true;
        *rows_at(rows, i) = (Row){
            .test = look_up(unpacker->tests, test, cursor),
            .outcome = (guint8)outcome,
            .marks = (guint16)marks,
        };
    }
    if (test + 1 != unpacker->tests->len)
        cursor->is_spoilt = true;
}

static bool unpack_rows(const Unpacker *unpacker, GArray *rows, GError **error)
{
    GBytes *bytes = unpacker->parcel->parts[PART_RESULTS];
    if (g_bytes_get_size(bytes) < (size_t)unpacker->results * FIGURE_COUNT)
        return fail_garbled(PART_RESULTS, error);
    ByteCursor cursor = byte_cursor_open(bytes);
    g_array_set_size(rows, unpacker->results);
    read_states(unpacker, &cursor, rows);
    for (guint i = 0; i < rows->len; i++)
        rows_at(rows, i)->facets = look_up(unpacker->facets, byte_cursor_number(&cursor), &cursor);
    for (guint i = 0; i < rows->len; i++)
        rows_at(rows, i)->failure = look_up(unpacker->failures, byte_cursor_number(&cursor), &cursor);
    for (guint i = 0; i < rows->len; i++)
        rows_at(rows, i)->duration = duration_from_stored(byte_cursor_number(&cursor));
    if (cursor.is_spoilt || byte_cursor_has_more(&cursor))
        return fail_garbled(PART_RESULTS, error);
    return true;
}

/* Number 0 stands for none on both sides. */
static GArray *numbers_new(void)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint32)), 1);
}

Run *parcel_unpack(const Parcel *parcel, Glossary *glossary, GError **error)
{
    g_autoptr(GArray) tests = numbers_new();
    g_autoptr(GArray) facets = numbers_new();
    g_autoptr(GArray) failures = numbers_new();
    Unpacker unpacker = {
        .parcel = parcel,
        .glossary = glossary,
        .tests = tests,
        .facets = facets,
        .failures = failures,
    };
    g_autoptr(Json) header = parse_header(parcel, error);
    g_autoptr(Run) run = header ? read_run(parcel, header, error) : NULL;
    if (!run || !count_results(header, &unpacker.results, error))
        return NULL;
    for (int part = PART_TESTS; part <= PART_FAILURES; part++)
        if (!check_digest(parcel, header, part, error))
            return NULL;
    bool ok = unpack_tests(&unpacker, error) &&
              unpack_items(&unpacker, PART_FACETS, glossary_read_facets, facets, error) &&
              unpack_items(&unpacker, PART_FAILURES, glossary_read_failure, failures, error) &&
              unpack_rows(&unpacker, run->rows, error);
    return ok ? g_steal_pointer(&run) : NULL;
}
