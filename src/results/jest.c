/* The JSON report of jest and of vitest. */
#include "base/clock.h"
#include "base/queue.h"
#include "base/text.h"
#include "results/formats.h"
#include "results/json_walk.h"

/* A file's name comes after its tests, and only the whole report shows whether a hook of vitest threw. So
 * both wait. */
typedef struct {
    ResultReader *reader;
    Queue *tests, *files;

    /* The file being read. */
    gint64 test_count;
    bool has_failed_test;
    GHashTable
        *blocks; /* the titles of each `describe` block and those around it, with its count of failed tests */

    /* vitest counts each file and each block as a suite. Blocks with the same titles look like one here. */
    double suites, explained_suites, spare_failures;
    bool has_unexplained_suite;
} Jest;

static const OutcomeWord statuses[] = {{"passed", OUTCOME_PASS},  {"failed", OUTCOME_FAIL},
                                       {"pending", OUTCOME_SKIP}, {"skipped", OUTCOME_SKIP},
                                       {"todo", OUTCOME_SKIP},    {"disabled", OUTCOME_SKIP},
                                       {NULL, OUTCOME_ERROR}};

static const char *name_of(Json *test)
{
    return text_or(json_member_text(test, "fullName"), json_member_text(test, "title"));
}

static void note_blocks(Jest *jest, Json *test, bool failed)
{
    Json *titles = json_member(test, "ancestorTitles");
    g_autoptr(GString) path = g_string_new(NULL);
    for (size_t i = 0; i < json_length(titles); i++) {
        g_string_append(path, text_or(json_text(json_at(titles, i)), ""));
        g_string_append_c(path, '\n');
        guint failures = GPOINTER_TO_UINT(g_hash_table_lookup(jest->blocks, path->str));
        if (failed && failures == 0)
            jest->explained_suites++;
        else if (failed)
            jest->spare_failures++;
        g_hash_table_insert(jest->blocks, g_strdup(path->str), GUINT_TO_POINTER(failures + failed));
    }
}

static bool hold_test(void *data, Json *test, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Jest *jest = data;
    if (!name_of(test) || !json_member_text(test, "status"))
        return fail(error, "a test has no 'fullName' or no 'status'");
    bool failed = json_member_is(test, "status", "failed");
    note_blocks(jest, test, failed);
    jest->has_failed_test |= failed;
    jest->test_count++;
    return queue_push(jest->tests, json_line(test), error);
}

static bool hold_file(void *data, Json *file, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Jest *jest = data;
    g_autoptr(Json) held = json_object_new_object();
    bool failed = json_member_is(file, "status", "failed");
    json_set_text(held, "name", json_member_text(file, "name"));
    json_set_text(held, "message", json_member_text(file, "message"));
    json_set_int(held, "tests", jest->test_count);
    json_set_bool(held, "failed", failed);
    json_set_bool(held, "has_failed_test", jest->has_failed_test);
    if (failed)
        jest->explained_suites++;
    jest->suites += 1 + g_hash_table_size(jest->blocks);
    g_hash_table_remove_all(jest->blocks);
    jest->test_count = 0;
    jest->has_failed_test = false;
    return queue_push(jest->files, json_line(held), error);
}

static bool emit_test(ResultReader *reader, Json *test, const char *suite, const Facets *facets,
                      unsigned pass_marks, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Json *failures = json_member(test, "failureMessages");
    for (size_t i = 0; i < json_length(failures); i++)
        text_append_paragraph(text, json_text(json_at(failures, i)));
    Result result = result_of_word(statuses, json_member_text(test, "status"));
    result.test = (Test){.suite = suite, .name = name_of(test)};
    result.duration = json_member_number(test, "duration", -1) / 1000;
    result.text = text->str;
    result.facets = facets;
    if (result.outcome == OUTCOME_FAIL && failure_is_unexpected_pass(text->str))
        result.outcome = OUTCOME_XPASS;
    else if (result.outcome == OUTCOME_PASS && (text->len || json_member_number(test, "invocations", 1) > 1))
        result.marks |= MARK_MIXED;
    /* From version 30 on, jest tells which tests are `test.failing`. */
    if (result.outcome == OUTCOME_PASS && json_member_true(test, "failing")) {
        result.outcome = OUTCOME_XFAIL;
        result.marks = MARK_NO_TEXT;
    }
    if (result.outcome == OUTCOME_PASS)
        result.marks |= pass_marks;
    return reader_emit(reader, &result, error);
}

/* An absolute path differs from machine to machine, so only its last part can be in an identity. */
static const char *suite_of(const char *path)
{
    bool is_absolute = *path == '/' || (g_ascii_isalpha(*path) && path[1] == ':');
    if (!is_absolute)
        return path;
    const char *last = path + strlen(path);
    while (last > path && !strchr("/\\", last[-1]))
        last--;
    return last;
}

/* jest's message has a bullet for each failure. vitest's is only the file's own error. */
static bool failed_outside_tests(Json *file, bool is_vitest)
{
    const char *message = text_or(json_member_text(file, "message"), "");
    if (!json_member_true(file, "failed"))
        return false;
    if (!json_member_true(file, "has_failed_test") || strstr(message, "Test suite failed to run"))
        return true;
    return is_vitest && *message && !strstr(message, "●");
}

/* The count is the only trace of a block's hook that threw. */
static bool has_unexplained_suite(const Jest *jest, Json *report)
{
    double namesakes = MAX(0, json_member_number(report, "numTotalTestSuites", 0) - jest->suites);
    double explained = jest->explained_suites + MIN(namesakes, jest->spare_failures);
    return json_member_number(report, "numFailedTestSuites", 0) > explained;
}

static bool emit_file(Jest *jest, Json *file, bool is_vitest, GError **error)
{
    const char *path = text_or(json_member_text(file, "name"), "");
    const char *suite = suite_of(path);
    g_autoptr(Facets) facets = facets_new();
    if (suite != path)
        facets_add(facets, "file", path);
    bool has_own_failure = failed_outside_tests(file, is_vitest);
    /* Any of its tests may have left behind what a hook then found. */
    bool is_suspect = has_own_failure || (jest->has_unexplained_suite && json_member_true(file, "failed"));
    for (gint64 left = (gint64)json_member_number(file, "tests", 0); left > 0; left--) {
        const char *line = queue_pop(jest->tests);
        if (!line)
            break;
        g_autoptr(Json) test = json_parse(line, JSON_MOST_DEPTH);
        if (!emit_test(jest->reader, test, suite, facets, is_suspect ? MARK_DOUBTFUL : 0, error))
            return false;
    }
    if (!has_own_failure)
        return true;
    reader_break(jest->reader, "%s failed outside any test", suite);
    Result result = {
        .test = {.suite = suite, .name = SUITE_RESULT_NAME},
        .outcome = OUTCOME_ERROR,
        .duration = -1,
        .text = json_member_text(file, "message"),
        .facets = facets,
    };
    return reader_emit(jest->reader, &result, error);
}

static bool read_document(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Jest *jest = data;
    ResultReader *reader = jest->reader;
    bool is_vitest = json_has(json, "numFailedTestSuites") && !json_has(json, "numRuntimeErrorTestSuites");
    jest->has_unexplained_suite = is_vitest && has_unexplained_suite(jest, json);
    guint64 files = 0;
    for (const char *line; (line = queue_pop(jest->files)); files++) {
        g_autoptr(Json) file = json_parse(line, JSON_MOST_DEPTH);
        if (!emit_file(jest, file, is_vitest, error))
            return false;
    }
    if (!queue_reset(jest->tests, error) || !queue_reset(jest->files, error))
        return false;
    if (jest->has_unexplained_suite)
        reader_break(reader, "more suites failed than the failed tests explain: a hook threw");
    *jest = (Jest){.reader = reader, .tests = jest->tests, .files = jest->files, .blocks = jest->blocks};
    if (!is_vitest && json_member_number(json, "numTotalTestSuites", 0) > (double)files)
        reader_mark_partial(reader, "some test files did not run");
    reader_note_time(reader, clock_from_seconds(json_member_number(json, "startTime", 0) / 1000));
    if (json_member_true(json, "wasInterrupted"))
        reader_break(reader, "the run was interrupted");
    reader_check_claim(reader, json_has(json, "success") && !json_member_true(json, "success"));
    return true;
}

bool jest_read(ResultReader *reader, GError **error)
{
    static const JsonVisit visits[] = {
        {
            .path = "testResults[].assertionResults[]",
            .whole = true,
            .visit = hold_test,
        },
        {.path = "testResults[]", .visit = hold_file},
        {.path = "", .visit = read_document},
        {NULL},
    };
    g_autoptr(Queue) tests = queue_new();
    g_autoptr(Queue) files = queue_new();
    g_autoptr(GHashTable) blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Jest jest = {.reader = reader, .tests = tests, .files = files, .blocks = blocks};
    return json_walk(reader->stream, visits, &jest, error);
}
