#include "remote/postgres/download.h"

#include "base/embedded.h"
#include "model/history/mark_runs.h"
#include "remote/parcel/unpack.h"
#include "remote/postgres/run_outline.h"
#include "remote/postgres/selected_rows.h"

/* Each group takes five round trips. */
enum { PARCELS_IN_GROUP = 50 };

typedef struct {
    const char *name;
    guint64 id;
    Run *run;
    RunOutline outline;
    GError *fault; /* why it is refused */
} AskedParcel;

/* Its sets have the server's numbers. */
typedef struct {
    const ScopedConnection *server;
    const Receiver *receiver;
    TestSet *named;           /* the tests whose names have arrived */
    TestSet *wanted;          /* those of them that the receiver wants */
    GHashTable *test_numbers; /* the glossary's for them */
    GArray *group;            /* of AskedParcel */
    guint handed_over;        /* how many of those */
} Download;

static void asked_parcel_clear(void *data)
{
    AskedParcel *asked = data;
    g_clear_pointer(&asked->run, run_free);
    run_outline_clear(&asked->outline);
    g_clear_error(&asked->fault);
}

static AskedParcel *asked_at(const Download *download, guint index)
{
    return &g_array_index(download->group, AskedParcel, index);
}

static GBytes *copy_part(const Answer *answer, int row, int column, ParcelPart part, GError **error)
{
    g_autoptr(GBytes) lent = answer_bytes(answer, row, column);
    if (!parcel_check_size(part, g_bytes_get_size(lent), error))
        return NULL;
    return g_bytes_new(g_bytes_get_data(lent, NULL), g_bytes_get_size(lent));
}

static bool read_header(AskedParcel *asked, const Answer *answer, int row, GError **error)
{
    enum { ID, OUTLINE, FIRST_PART };
    static const ParcelPart parts[] = {PART_HEADER, PART_ENTRIES, PART_MASKS};
    if (answer_is_null(answer, row, ID))
        return fail(error, "it is gone");
    g_autoptr(Parcel) parcel = parcel_new(asked->name);
    for (int i = 0; i < (int)G_N_ELEMENTS(parts); i++) {
        parcel->parts[parts[i]] = copy_part(answer, row, FIRST_PART + i, parts[i], error);
        if (!parcel->parts[parts[i]])
            return false;
    }
    asked->run = parcel_unpack_header(parcel, error);
    g_autoptr(GBytes) outline = answer_bytes(answer, row, OUTLINE);
    if (!asked->run || !run_outline_unpack(asked->name, outline, &asked->outline, error))
        return false;
    asked->id = answer_number(answer, row, ID);
    return true;
}

static bool fetch_headers(Download *download, GError **error)
{
    g_autoptr(Json) names = json_object_new_array();
    for (guint i = 0; i < download->group->len; i++)
        json_object_array_add(names, json_from_text(asked_at(download, i)->name));
    Statement statement = {
        .sql = "SELECT id, outline, header, entries, masks"
               " FROM jsonb_array_elements_text($2::jsonb) WITH ORDINALITY AS asked (name, place)"
               " LEFT JOIN unskip.parcel ON scope = $1 AND parcel.name = asked.name ORDER BY place",
        .parameters = {parameter_text(download->server->scope), parameter_text(json_line(names))},
    };
    g_autoptr(Answer) answer = connection_ask(download->server->connection, &statement, error);
    const Receiver *receiver = download->receiver;
    for (guint i = 0; answer && i < download->group->len; i++) {
        AskedParcel *asked = asked_at(download, i);
        if (read_header(asked, answer, (int)i, &asked->fault) && receiver->preview)
            receiver->preview(receiver->data, asked->run, asked->outline.contents);
    }
    return answer != NULL;
}

static void meet_test(void *data, guint32 number, const Test *test)
{
    Download *download = data;
    const Receiver *receiver = download->receiver;
    if (number > SERVER_MOST_TESTS)
        return;
    guint32 own = history_intern_test(receiver->glossary->names, test);
    g_hash_table_insert(download->test_numbers, GUINT_TO_POINTER(number), GUINT_TO_POINTER(own));
    test_set_add(download->named, number);
    if (!receiver->wants || receiver->wants(receiver->data, test))
        test_set_add(download->wanted, number);
}

static bool fetch_names(Download *download, GError **error)
{
    g_autoptr(TestSet) unnamed = test_set_new();
    for (guint i = 0; i < download->group->len; i++)
        if (!asked_at(download, i)->fault)
            test_set_add_all(unnamed, asked_at(download, i)->outline.contents->tests);
    test_set_remove_all(unnamed, download->named);
    return !test_set_next(unnamed, 0) ||
           test_table_visit(download->server, unnamed, meet_test, download, error);
}

/* What marks cover is read from their runs, so those cannot be chosen by it. */
static bool is_wanted_whole(const Download *download, const AskedParcel *asked)
{
    return run_is_of_marks(asked->run) || test_set_has_all(download->wanted, asked->outline.contents->tests);
}

static void note_unpulled(const Download *download, AskedParcel *asked, const TestSet *pulled)
{
    Run *run = asked->run;
    g_autoptr(Unpulled) unpulled = g_steal_pointer(&asked->outline.contents);
    g_autoptr(TestSet) left = unpulled->tests;
    test_set_remove_all(left, pulled);
    unpulled->tests = test_set_new();
    TEST_SET_EACH (test, left)
        test_set_add(unpulled->tests,
                     GPOINTER_TO_UINT(g_hash_table_lookup(download->test_numbers, GUINT_TO_POINTER(test))));
    for (guint i = 0; i < run->files->len; i++)
        word_set_add(unpulled->files, run_file(run, i)->fingerprint.hex);
    memcpy(run->stored_counts, asked->outline.counts, sizeof run->stored_counts);
    if (test_set_next(left, 0))
        run->unpulled = g_steal_pointer(&unpulled);
}

static bool check_counts(const AskedParcel *asked, GError **error)
{
    guint counts[OUTCOME_COUNT];
    run_count(asked->run, counts);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (counts[outcome] > asked->outline.counts[outcome])
            return fail(error, "its results are not what was pushed");
    return true;
}

static bool read_results(const Download *download, AskedParcel *asked, const Answer *answer, GError **error)
{
    const TestSet *all = asked->outline.contents->tests;
    if (!test_set_has_all(download->named, all))
        return fail(error, "the name of one of its tests is missing or damaged");
    g_autoptr(TestSet) pulled = test_set_new();
    test_set_add_all(pulled, all);
    if (!is_wanted_whole(download, asked))
        test_set_keep(pulled, download->wanted);
    RowExpectation expected = {
        .glossary = download->receiver->glossary,
        .test_numbers = download->test_numbers,
        .tests = pulled,
        .most_results = asked->outline.results,
    };
    if (!selected_rows_read(answer, &expected, asked->run->rows, error) || !check_counts(asked, error))
        return false;
    note_unpulled(download, asked, pulled);
    return true;
}

static bool hand_over(void *data, const Answer *answer, GError **error)
{
    Download *download = data;
    const Receiver *receiver = download->receiver;
    if (download->handed_over == download->group->len)
        return fail(error, "it sent more runs than were asked for");
    AskedParcel *asked = asked_at(download, download->handed_over++);
    if (!asked->fault && read_results(download, asked, answer, &asked->fault))
        return receiver->take(receiver->data, asked->name, g_steal_pointer(&asked->run), error);
    receiver->refuse(receiver->data, asked->name, asked->fault->message);
    return true;
}

/* A parcel that is refused already has the id 0, which no block has. */
static bool fetch_results(Download *download, GError **error)
{
    g_autoptr(GString) ids = g_string_new("{");
    g_autoptr(GString) wholes = g_string_new("{");
    for (guint i = 0; i < download->group->len; i++) {
        const AskedParcel *asked = asked_at(download, i);
        const char *separator = i + 1 < download->group->len ? "," : "}";
        g_string_append_printf(ids, "%" G_GUINT64_FORMAT "%s", asked->id, separator);
        g_string_append_printf(wholes, "%d%s", !asked->fault && is_wanted_whole(download, asked), separator);
    }
    size_t size;
    const guint8 *wanted = test_set_bytes(download->wanted, &size);
    Statement statement = {
        .sql = embedded_text("src/remote/postgres/sql/select_results.sql"),
        .parameters = {parameter_text(ids->str), parameter_text(wholes->str), parameter_bytes(wanted, size)},
    };
    download->handed_over = 0;
    return connection_stream(download->server->connection, &statement, hand_over, download, error);
}

/* The planner takes arrays for far more work than they are, and would spend longer compiling than running. */
static bool fetch_group(Download *download, GError **error)
{
    Connection *connection = download->server->connection;
    const char *begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off;"
                        "SET LOCAL standard_conforming_strings = on";
    return connection_run(connection, begin, error) && fetch_headers(download, error) &&
           fetch_names(download, error) && fetch_results(download, error) &&
           connection_run(connection, "COMMIT", error);
}

bool download_parcels(const ScopedConnection *server, const GPtrArray *names, const Receiver *receiver,
                      GError **error)
{
    g_autoptr(TestSet) named = test_set_new();
    g_autoptr(TestSet) wanted = test_set_new();
    g_autoptr(GHashTable) test_numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(AskedParcel));
    g_array_set_clear_func(group, asked_parcel_clear);
    Download download = {
        .server = server,
        .receiver = receiver,
        .named = named,
        .wanted = wanted,
        .test_numbers = test_numbers,
        .group = group,
    };
    for (guint i = 0; i < names->len; i++) {
        AskedParcel asked = {.name = names->pdata[i]};
        g_array_append_val(group, asked);
        if (group->len < PARCELS_IN_GROUP && i + 1 < names->len)
            continue;
        if (!fetch_group(&download, error))
            return false;
        g_array_set_size(group, 0);
    }
    return true;
}
