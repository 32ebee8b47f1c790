#include "remote/parcel/pack.h"

#include "base/byte_cursor.h"
#include "base/digest.h"
#include "base/size.h"
#include "base/text.h"
#include "remote/parcel/run_json.h"

/* GitHub refuses a file of 100 MiB. Past the first size only messages are kept, and past the second none. */
#define ROOM_FOR_TEXTS (64 * MEBIBYTE)
#define ROOM_FOR_MESSAGES (90 * MEBIBYTE)

typedef struct {
    guint32 number; /* in the parcel; 0 if nothing of it goes */
    bool lost_text;
} PackedFailure;

typedef struct {
    const PackSource *source;
    GString *tests;
    GString *facets;
    GString *failures;
    GString *columns[FIGURE_COUNT];
    Test previous;
    GHashTable *facet_numbers;   /* the parcel's, by the history's */
    GHashTable *packed_failures; /* by the history's number */
    guint32 failure_count;
} ParcelWriter;

static void writer_clear(ParcelWriter *writer)
{
    g_string_free(writer->tests, TRUE);
    g_string_free(writer->facets, TRUE);
    if (writer->failures)
        g_string_free(writer->failures, TRUE);
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        g_string_free(writer->columns[figure], TRUE);
    g_hash_table_unref(writer->facet_numbers);
    g_hash_table_unref(writer->packed_failures);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParcelWriter, writer_clear)

static ParcelWriter writer_new(const PackSource *source)
{
    ParcelWriter writer = {
        .source = source,
        .tests = g_string_new(NULL),
        .facets = g_string_new(NULL),
        .failures = g_string_new(NULL),
        .previous = {.suite = "", .name = ""},
        .facet_numbers = g_hash_table_new(NULL, NULL),
        .packed_failures = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        writer.columns[figure] = g_string_new(NULL);
    return writer;
}

/* Neighbours' names mostly start alike, so only the length of that start is written. */
static void append_difference(GString *bytes, const char *previous, const char *text)
{
    size_t shared = previous == text ? strlen(text) : 0;
    while (text[shared] && text[shared] == previous[shared])
        shared++;
    bytes_append_number(bytes, shared);
    bytes_append_text(bytes, text + shared);
}

static void pack_test(ParcelWriter *writer, const Test *test)
{
    append_difference(writer->tests, writer->previous.suite, test->suite);
    append_difference(writer->tests, writer->previous.name, test->name);
    append_difference(writer->tests, text_or(writer->previous.address, ""), text_or(test->address, ""));
    writer->previous = *test;
}

static guint32 pack_facets(ParcelWriter *writer, guint32 number)
{
    if (!number)
        return 0;
    guint32 own = GPOINTER_TO_UINT(g_hash_table_lookup(writer->facet_numbers, GUINT_TO_POINTER(number)));
    if (own)
        return own;
    g_autoptr(Json) object = facets_to_json(history_facets(writer->source->history, number));
    bytes_append_text(writer->facets, json_line(object));
    own = g_hash_table_size(writer->facet_numbers) + 1;
    g_hash_table_insert(writer->facet_numbers, GUINT_TO_POINTER(number), GUINT_TO_POINTER(own));
    return own;
}

static FailureSharing sharing_now(const ParcelWriter *writer)
{
    FailureSharing wanted = writer->source->sharing;
    if (writer->failures->len > ROOM_FOR_MESSAGES)
        return SHARE_NONE;
    if (writer->failures->len > ROOM_FOR_TEXTS && wanted == SHARE_ALL)
        return SHARE_MESSAGES;
    return wanted;
}

static const PackedFailure *pack_failure(ParcelWriter *writer, guint32 number, GError **error)
{
    static const PackedFailure none = {0};
    static const PackedFailure withheld = {.lost_text = true};
    if (!number)
        return &none;
    PackedFailure *packed = g_hash_table_lookup(writer->packed_failures, GUINT_TO_POINTER(number));
    if (packed)
        return packed;
    FailureSharing sharing = sharing_now(writer);
    if (sharing == SHARE_NONE)
        return &withheld;
    g_auto(Failure) failure = {0};
    if (!failure_load(writer->source->failures, number, &failure, error))
        return NULL;
    bytes_append_text(writer->failures, failure.message);
    bytes_append_text(writer->failures, sharing == SHARE_ALL ? failure.text : "");
    writer->failure_count++;
    packed = g_new(PackedFailure, 1);
    *packed = (PackedFailure){
        .number = writer->failure_count,
        .lost_text = sharing != SHARE_ALL && *failure.text,
    };
    g_hash_table_insert(writer->packed_failures, GUINT_TO_POINTER(number), packed);
    return packed;
}

static bool pack_row(ParcelWriter *writer, const GArray *rows, guint index, GError **error)
{
    const Row *row = rows_at(rows, index);
    const PackedFailure *failure = pack_failure(writer, row->failure, error);
    if (!failure)
        return false;
    guint64 marks = row->marks;
    /* Otherwise `fails_with` would take the missing text for another failure. */
    if (failure->lost_text && outcome_is_failing(row->outcome))
        marks |= MARK_NO_TEXT;
    guint64 state = (guint64)row->outcome * STATE_OUTCOME_STEP + marks * STATE_MARKS_STEP;
    if (index == 0 || rows_at(rows, index - 1)->test != row->test) {
        pack_test(writer, history_test(writer->source->history, row->test));
        state += STATE_STARTS_TEST;
    }
    bytes_append_number(writer->columns[FIGURE_STATE], state);
    bytes_append_number(writer->columns[FIGURE_FACETS], pack_facets(writer, row->facets));
    bytes_append_number(writer->columns[FIGURE_FAILURE], failure->number);
    bytes_append_number(writer->columns[FIGURE_TIME], duration_to_stored(row->duration));
    return true;
}

static GBytes *join_columns(const ParcelWriter *writer)
{
    GString *bytes = g_string_new(NULL);
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        g_string_append_len(bytes, writer->columns[figure]->str, (gssize)writer->columns[figure]->len);
    return g_string_free_to_bytes(bytes);
}

/* The header holds the other parts' digests, so that its own stands for them all. */
static GBytes *pack_header(const PackSource *source, const Run *run, guint results, const Parcel *parcel)
{
    g_autoptr(Json) root = run_to_json(run);
    /* The reasons can quote the runner. */
    if (run->extent.broken && source->sharing == SHARE_NONE)
        json_set_text(root, "broken", "the reason was not pushed");
    if (run->extent.partial && source->sharing == SHARE_NONE)
        json_set_text(root, "partial", "the reason was not pushed");
    json_set_int(root, "format", PARCEL_FORMAT);
    json_set_int(root, "results", results);
    json_set_bool(root, "has_entries", run->code.entries != NULL);
    Json *digests = json_add_object(root, "parts");
    for (int part = PART_HEADER + 1; part < PART_COUNT; part++) {
        GBytes *bytes = parcel->parts[part];
        Digest digest = digest_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        json_set_text(digests, parcel_part_names[part], digest.hex);
    }
    const char *line = json_line(root);
    return g_bytes_new(line, strlen(line));
}

Parcel *parcel_pack(const PackSource *source, const Run *run, GError **error)
{
    g_autoptr(GArray) rows = history_read_run(source->history, run, error);
    if (!rows)
        return NULL;
    g_auto(ParcelWriter) writer = writer_new(source);
    for (guint i = 0; i < rows->len; i++)
        if (!pack_row(&writer, rows, i, error))
            return NULL;
    Parcel *parcel = parcel_new(NULL);
    parcel->parts[PART_ENTRIES] = run->code.entries ? g_bytes_ref(run->code.entries) : g_bytes_new(NULL, 0);
    parcel->parts[PART_MASKS] = run->code.masks ? g_bytes_ref(run->code.masks) : g_bytes_new(NULL, 0);
    parcel->parts[PART_TESTS] = g_bytes_new(writer.tests->str, writer.tests->len);
    parcel->parts[PART_RESULTS] = join_columns(&writer);
    parcel->parts[PART_FACETS] = g_bytes_new(writer.facets->str, writer.facets->len);
    parcel->parts[PART_FAILURES] = g_string_free_to_bytes(g_steal_pointer(&writer.failures));
    parcel->parts[PART_HEADER] = pack_header(source, run, rows->len, parcel);
    parcel->name = parcel_make_name(run->times.stored, parcel->parts[PART_HEADER]);
    return parcel;
}
