/* The Common Test Report Format. */
#include "base/clock.h"
#include "base/text.h"
#include "results/formats.h"
#include "results/json_walk.h"

typedef struct {
    ResultReader *reader;
    bool claims_failures;
} Ctrf;

static const OutcomeWord statuses[] = {{"passed", OUTCOME_PASS},
                                       {"failed", OUTCOME_FAIL},
                                       {"skipped", OUTCOME_SKIP},
                                       {"pending", OUTCOME_SKIP},
                                       {NULL, OUTCOME_ERROR}};

/* Reporters call an expected failure passed, and keep what happened in `rawStatus`. */
static const OutcomeWord raw_statuses[] = {{"failed", OUTCOME_XFAIL}, {"timedOut", OUTCOME_XFAIL},
                                           {"xfail", OUTCOME_XFAIL},  {"xfailed", OUTCOME_XFAIL},
                                           {"todo", OUTCOME_SKIP},    {"skipped", OUTCOME_SKIP},
                                           {"pending", OUTCOME_SKIP}, {"flaky", OUTCOME_PASS, MARK_MIXED},
                                           {NULL, OUTCOME_PASS}};

static bool has_playwright_fail_annotation(Json *test)
{
    Json *annotations = json_member(json_member(test, "extra"), "annotations");
    for (size_t i = 0; i < json_length(annotations); i++)
        if (json_member_is(json_at(annotations, i), "type", "fail"))
            return true;
    return false;
}

static Result result_of_status(Json *test)
{
    Result result = result_of_word(statuses, json_member_text(test, "status"));
    if (result.outcome == OUTCOME_PASS)
        result = result_of_word(raw_statuses, json_member_text(test, "rawStatus"));
    if (result.outcome == OUTCOME_ERROR && json_member_is(test, "rawStatus", "todo"))
        result.outcome = OUTCOME_SKIP;
    if (json_member_is(test, "rawStatus", "passed") && has_playwright_fail_annotation(test))
        result.outcome = OUTCOME_XPASS;
    bool was_retried = json_member_true(test, "flaky") || json_member_number(test, "retries", 0) > 0 ||
                       json_length(json_member(test, "retryAttempts")) > 0;
    if (result.outcome == OUTCOME_PASS && was_retried)
        result.marks |= MARK_MIXED;
    return result;
}

static TestName name_of(Json *test)
{
    const char *name = text_or(json_member_text(test, "name"), "");
    if (test_is_node_id(name))
        return test_name_from_node_id(name);
    Json *levels = json_member(test, "suite");
    GString *suite = g_string_new(json_text(levels));
    for (size_t i = 0; i < json_length(levels); i++) {
        if (i > 0)
            g_string_append(suite, " > ");
        g_string_append(suite, text_or(json_text(json_at(levels, i)), ""));
    }
    return (TestName){.suite = g_string_free(suite, FALSE), .name = g_strdup(name)};
}

static bool read_test(void *data, Json *test, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Ctrf *ctrf = data;
    if (!json_member_text(test, "name") || !json_member_text(test, "status"))
        return fail(error, "a test has no 'name' or no 'status'");
    g_auto(TestName) name = name_of(test);
    g_autoptr(Facets) facets = facets_new();
    facets_add_json(facets, NULL, json_member(test, "labels"));
    facets_add_json(facets, NULL, json_member(test, "parameters"));
    facets_add_json(facets, "tag", json_member(test, "tags"));
    facets_add_json(facets, "browser", json_member(test, "browser"));
    facets_add_json(facets, "device", json_member(test, "device"));
    Result result = result_of_status(test);
    result.test = (Test){.suite = name.suite, .name = text_or(name.name, UNTITLED_NAME)};
    result.duration = json_member_number(test, "duration", -1) / 1000;
    result.message = json_member_text(test, "message");
    result.text = json_member_text(test, "trace");
    result.facets = facets;
    return reader_emit(ctrf->reader, &result, error);
}

static bool read_summary(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED)
{
    Ctrf *ctrf = data;
    ctrf->claims_failures = json_member_number(json, "failed", 0) > 0;
    reader_note_time(ctrf->reader, clock_from_seconds(json_member_number(json, "start", 0) / 1000));
    return true;
}

static bool read_document(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    Ctrf *ctrf = data;
    reader_note_timestamp(ctrf->reader, json_member_text(json, "timestamp"));
    reader_check_claim(ctrf->reader, ctrf->claims_failures);
    return true;
}

bool ctrf_read(ResultReader *reader, GError **error)
{
    static const JsonVisit visits[] = {
        {.path = "results.tests[]", .whole = true, .visit = read_test},
        {.path = "results.summary", .visit = read_summary},
        {.path = "", .visit = read_document},
        {NULL},
    };
    return json_walk(reader->stream, visits, &(Ctrf){.reader = reader}, error);
}
