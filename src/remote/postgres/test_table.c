#include "remote/postgres/test_table.h"

#include "base/size.h"
#include "base/text.h"
#include "remote/postgres/bulk_copy.h"
#include "remote/postgres/run_outline.h"

enum { TEST_COLUMN_COUNT = 8, UUID_OID = 2950 };

/* Numbers are shared by all scopes. It is always taken after the scope's lock. */
#define NUMBERING_LOCK "1970172779, 2"
#define MOST_NAME_BYTES GIBIBYTE

typedef struct {
    const ScopedConnection *server;
    const History *history;
    const FacetRules *rules;
    char *rules_digest;
    guint32 *numbers;  /* the server's, by the history's; 0 until it has one */
    TestSet *outdated; /* by the server's numbers: their facets come from other rules */
    bool has_new;
    GString *scratch;
} Interning;

typedef struct {
    guint64 halves[2]; /* big-endian */
} ServerKey;

static ServerKey make_key(GString *scratch, const char *scope, const Test *test)
{
    g_string_truncate(scratch, 0);
    bytes_append_text(scratch, scope);
    bytes_append_text(scratch, test->suite);
    bytes_append_text(scratch, test->name);
    bytes_append_text(scratch, text_or(test->address, ""));
    WideHash hash = digest_wide_bytes(scratch->str, scratch->len);
    return (ServerKey){.halves = {GUINT64_TO_BE(hash.high), GUINT64_TO_BE(hash.low)}};
}

static bool look_up(Interning *interning, GError **error)
{
    guint32 end = history_test_end(interning->history);
    g_autoptr(GString) keys = g_string_new(NULL);
    binary_array_start(keys, UUID_OID, end - 1);
    for (guint32 test = 1; test < end; test++) {
        ServerKey key =
            make_key(interning->scratch, interning->server->scope, history_test(interning->history, test));
        bytes_append_big_endian(keys, sizeof key, SQL_INTEGER);
        g_string_append_len(keys, (const char *)&key, sizeof key);
    }
    /* For each test that it has: its place, its number, and whether it is outdated. */
    Statement statement = {
        .sql = "SELECT string_agg(int8send(place) || int4send(number) || boolsend(rules <> $2), '')"
               " FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (key, place) JOIN unskip.test USING (key)",
        .parameters = {parameter_bytes(keys->str, keys->len), parameter_text(interning->rules_digest)},
    };
    g_autoptr(Answer) answer = connection_ask(interning->server->connection, &statement, error);
    if (!answer)
        return false;
    g_autoptr(GBytes) found = answer_bytes(answer, 0, 0);
    guint32 count = 0;
    for (ByteCursor cursor = byte_cursor_open(found); byte_cursor_has_more(&cursor); count++) {
        guint64 test = byte_cursor_big_endian(&cursor, SQL_BIGINT);
        guint64 number = byte_cursor_big_endian(&cursor, SQL_INTEGER);
        if (test >= end || !number || number > SERVER_MOST_TESTS)
            return fail(error, "its table of tests is damaged");
        interning->numbers[test] = (guint32)number;
        if (byte_cursor_big_endian(&cursor, 1))
            test_set_add(interning->outdated, (guint32)number);
    }
    interning->has_new = count < end - 1;
    return true;
}

/* As an array of SQL. */
static GString *list_numbers(const TestSet *numbers)
{
    GString *list = g_string_new("{");
    TEST_SET_EACH (number, numbers)
        g_string_append_printf(list, "%s%u", list->len > 1 ? "," : "", number);
    return g_string_append_c(list, '}');
}

static void copy_names(BulkCopy *copy, const Test *test, GString *scratch)
{
    const char *names[] = {test->suite, test->name, text_or(test->address, "")};
    GString *exact = g_string_truncate(scratch, 0);
    bool is_utf8 = true;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        bulk_copy_add_text(copy, names[i]);
        bytes_append_text(exact, names[i]);
        is_utf8 &= g_utf8_validate(names[i], -1, NULL);
    }
    bulk_copy_add_bytes(copy, is_utf8 ? NULL : exact->str, exact->len);
}

static void copy_test(const Interning *interning, BulkCopy *copy, Deriver *deriver, guint32 number)
{
    Subject subject = {.test = history_test(interning->history, number)};
    deriver_fill(deriver, &subject);
    g_autoptr(Facets) derived = subject_flatten(&subject);
    g_autoptr(Json) object = facets_is_empty(derived) ? NULL : facets_to_json(derived);
    ServerKey key = make_key(interning->scratch, interning->server->scope, subject.test);
    bulk_copy_start_row(copy);
    bulk_copy_add_integer(copy, SQL_INTEGER, interning->numbers[number]);
    bulk_copy_add_bytes(copy, &key, sizeof key);
    copy_names(copy, subject.test, interning->scratch);
    bulk_copy_add_text(copy, interning->rules_digest);
    bulk_copy_add_jsonb(copy, object ? json_line(object) : NULL);
}

static bool find_last_number(Connection *connection, guint64 *last, GError **error)
{
    if (!connection_run(connection, "SELECT pg_advisory_xact_lock(" NUMBERING_LOCK ")", error))
        return false;
    g_autoptr(Answer) answer =
        connection_ask(connection, &(Statement){.sql = "SELECT max(number) FROM unskip.test"}, error);
    if (answer)
        *last = answer_number(answer, 0, 0);
    return answer != NULL;
}

/* Outdated tests are deleted, and written again under the same numbers. */
static bool write_tests(Interning *interning, GError **error)
{
    Connection *connection = interning->server->connection;
    g_autoptr(GString) outdated = list_numbers(interning->outdated);
    Statement deletion = {
        .sql = "DELETE FROM unskip.test WHERE number = ANY ($1::integer[])",
        .parameters = {parameter_text(outdated->str)},
    };
    guint64 last;
    if (!find_last_number(connection, &last, error) || !connection_tell(connection, &deletion, error))
        return false;
    if (last + history_test_end(interning->history) > SERVER_MOST_TESTS)
        return fail(error, "it is at the limit of %d tests", SERVER_MOST_TESTS);
    BulkCopy *copy = bulk_copy_start(connection, "unskip.test", TEST_COLUMN_COUNT, error);
    if (!copy)
        return false;
    g_autoptr(Deriver) deriver = deriver_new(interning->rules);
    for (guint32 test = 1; test < history_test_end(interning->history); test++) {
        guint32 *number = &interning->numbers[test];
        if (*number && !test_set_has(interning->outdated, *number))
            continue;
        if (!*number)
            *number = (guint32)++last;
        copy_test(interning, copy, deriver, test);
    }
    return bulk_copy_finish(copy, error);
}

guint32 *test_table_intern(const ScopedConnection *server, const History *history, const FacetRules *rules,
                           GError **error)
{
    g_autofree guint32 *numbers = g_new0(guint32, history_test_end(history));
    g_autofree char *rules_digest = facet_rules_fingerprint(rules);
    g_autoptr(TestSet) outdated = test_set_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    Interning interning = {
        .server = server,
        .history = history,
        .rules = rules,
        .rules_digest = rules_digest,
        .numbers = numbers,
        .outdated = outdated,
        .scratch = scratch,
    };
    if (!look_up(&interning, error))
        return NULL;
    bool must_write = interning.has_new || test_set_next(outdated, 0);
    if (must_write && !write_tests(&interning, error))
        return NULL;
    return g_steal_pointer(&numbers);
}

typedef struct {
    const char *scope;
    TestVisitor *visit;
    void *data;
    guint64 name_bytes;
} TestReading;

static bool read_test(void *data, const Answer *row, GError **error)
{
    enum { NUMBER, KEY, NAMES };
    TestReading *reading = data;
    g_autoptr(GBytes) names = answer_bytes(row, 0, NAMES);
    reading->name_bytes += g_bytes_get_size(names);
    if (reading->name_bytes > MOST_NAME_BYTES)
        return fail(error, "its tests' names are past the limit of 1 GiB");
    ByteCursor cursor = byte_cursor_open(names);
    Test test;
    test.suite = byte_cursor_text(&cursor);
    test.name = byte_cursor_text(&cursor);
    test.address = text_or(byte_cursor_text(&cursor), NULL);
    if (cursor.is_spoilt || (!*test.suite && !*test.name) ||
        strlen(test.suite) + strlen(test.name) > TEST_MOST_BYTES)
        return true;
    g_autoptr(GString) id = g_string_new(NULL);
    test_format_id(id, test.suite, test.name);
    test.id = id->str;
    g_autoptr(GString) scratch = g_string_new(NULL);
    ServerKey own_key = make_key(scratch, reading->scope, &test);
    g_autoptr(GBytes) expected = g_bytes_new_static(&own_key, sizeof own_key);
    g_autoptr(GBytes) key = answer_bytes(row, 0, KEY);
    if (g_bytes_equal(key, expected))
        reading->visit(reading->data, (guint32)answer_number(row, 0, NUMBER), &test);
    return true;
}

bool test_table_visit(const ScopedConnection *server, const TestSet *numbers, TestVisitor *visit, void *data,
                      GError **error)
{
    g_autoptr(GString) list = list_numbers(numbers);
    Statement statement = {
        .sql = "SELECT number, key, coalesce(exact, textsend(suite) || $2 || textsend(name) || $2"
               " || textsend(address) || $2)"
               " FROM unskip.test WHERE number = ANY ($1::integer[]) ORDER BY number",
        .parameters = {parameter_text(list->str), parameter_bytes("", sizeof "")},
    };
    TestReading reading = {.scope = server->scope, .visit = visit, .data = data};
    return connection_stream(server->connection, &statement, read_test, &reading, error);
}
