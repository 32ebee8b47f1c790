/* The JSON report of jest and of vitest. */
#include "base/clock.h"
#include "base/queue.h"
#include "base/text.h"
#include "results/formats.h"
#include "results/json_walk.h"

typedef struct {
    ResultReader *reader;
    Queue *tests; /* a file's name comes after its tests */
} Jest;

static const OutcomeWord statuses[] = {{"passed", OUTCOME_PASS},  {"failed", OUTCOME_FAIL},
                                       {"pending", OUTCOME_SKIP}, {"skipped", OUTCOME_SKIP},
                                       {"todo", OUTCOME_SKIP},    {"disabled", OUTCOME_SKIP},
                                       {NULL, OUTCOME_ERROR}};

static const char *name_of(Json *test)
{
    return text_or(json_member_text(test, "fullName"), json_member_text(test, "title"));
}

static bool hold_test(void *data, Json *test, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Jest *jest = data;
    if (!name_of(test) || !json_member_text(test, "status"))
        return fail(error, "a test has no 'fullName' or no 'status'");
    return queue_push(jest->tests, json_line(test), error);
}

static bool emit_test(ResultReader *reader, Json *test, const char *suite, const Facets *facets,
                      GError **error)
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

static bool read_file(void *data, Json *file, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Jest *jest = data;
    const char *path = text_or(json_member_text(file, "name"), "");
    const char *suite = suite_of(path);
    g_autoptr(Facets) facets = facets_new();
    if (suite != path)
        facets_add(facets, "file", path);
    bool has_failure = false;
    for (const char *line; (line = queue_pop(jest->tests));) {
        g_autoptr(Json) test = json_parse(line, JSON_MOST_DEPTH);
        has_failure |= json_member_is(test, "status", "failed");
        if (!emit_test(jest->reader, test, suite, facets, error))
            return false;
    }
    if (!queue_reset(jest->tests, error))
        return false;
    if (has_failure || !json_member_is(file, "status", "failed"))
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

static bool read_document(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    ResultReader *reader = ((Jest *)data)->reader;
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
        {.path = "testResults[]", .visit = read_file},
        {.path = "", .visit = read_document},
        {NULL},
    };
    g_autoptr(Queue) tests = queue_new();
    return json_walk(reader->stream, visits, &(Jest){.reader = reader, .tests = tests}, error);
}
