/* googletest's JSON report. */
#include "results/gtest.h"

#include "base/text.h"
#include "results/formats.h"
#include "results/held_results.h"
#include "results/json_walk.h"

enum { OUTER_DOCUMENT, OUTER_SUITE };

typedef struct {
    ResultReader *reader;
    HeldResults *suite; /* the failure of a suite's teardown comes after its tests */
} Gtest;

/* RecordProperty() writes its keys beside googletest's own. */
static void add_properties(Facets *facets, Json *object)
{
    static const char *const own_keys[] = {
        "name",   "file",       "line",        "status",      "result", "timestamp",
        "time",   "classname",  "failures",    "skipped",     "tests",  "disabled",
        "errors", "type_param", "value_param", "random_seed", NULL};
    json_object_object_foreach (object, key, value)
        if (!g_strv_contains(own_keys, key))
            facets_add_json(facets, key, value);
}

static void inherit_properties(ResultReader *reader, Facets *facets, Json *outer)
{
    g_autoptr(Facets) shared = facets_new();
    add_properties(shared, outer);
    reader_share(reader, shared);
    facets_fill(facets, shared);
}

static Outcome outcome_of(Json *test)
{
    if (json_length(json_member(test, "failures")))
        return OUTCOME_FAIL;
    bool completed = !json_has(test, "result") || json_member_is(test, "result", "COMPLETED");
    if (json_member_is(test, "status", "RUN") && completed)
        return OUTCOME_PASS;
    return OUTCOME_SKIP;
}

/* googletest writes local time, so the epoch can be a whole number of half minutes off. */
bool gtest_never_started(const char *timestamp)
{
    static const char *const days[] = {"1969-12-31T", "1970-01-01T", NULL};
    static const char *const endings[] = {":00", ":00Z", ":00.000", ":30", ":30Z", ":30.000", NULL};
    if (!timestamp || !text_starts_with_any(timestamp, days))
        return false;
    const char *seconds = strrchr(timestamp, ':');
    return seconds && g_strv_contains(endings, seconds);
}

void gtest_correct_unstarted(Result *result)
{
    if (result->outcome == OUTCOME_PASS) {
        result->outcome = OUTCOME_SKIP;
        result->message = "the runner never started it";
    }
}

static bool read_test(void *data, Json *test, const JsonWalk *walk, GError **error)
{
    Gtest *gtest = data;
    ResultReader *reader = gtest->reader;
    if (!json_has(test, "status"))
        return fail(error, "this is a googletest listing (--gtest_list_tests): no test ran");
    g_autoptr(Facets) facets = facets_new();
    add_properties(facets, test);
    inherit_properties(reader, facets, json_walk_outer(walk, OUTER_SUITE));
    inherit_properties(reader, facets, json_walk_outer(walk, OUTER_DOCUMENT));
    g_autoptr(GString) text = g_string_new(NULL);
    Json *failures = json_member(test, "failures");
    for (size_t i = 0; i < json_length(failures); i++)
        text_append_paragraph(text, json_member_text(json_at(failures, i), "failure"));
    const char *suite = text_or(json_member_text(json_walk_outer(walk, OUTER_SUITE), "name"), "");
    Result result = {
        .test =
            {
                .suite = text_or(json_member_text(test, "classname"), suite),
                .name = json_member_text(test, "name"),
            },
        .outcome = outcome_of(test),
        .duration = duration_parse(text_or(json_member_text(test, "time"), "")),
        .message = text_or(json_member_text(json_at(failures, 0), "failure"),
                           json_member_text(json_at(json_member(test, "skipped"), 0), "message")),
        .text = text->str,
        .facets = facets,
    };
    if (gtest_never_started(json_member_text(test, "timestamp")))
        gtest_correct_unstarted(&result);
    if (text_is_empty(result.test.name)) {
        result.test.name = SUITE_RESULT_NAME;
        if (result.outcome == OUTCOME_FAIL) {
            reader_break(reader, "suite %s failed outside any test", suite);
            held_results_mark_passes(gtest->suite, MARK_DOUBTFUL);
            reader->summary.doubts_passes |= g_str_equal(suite, GTEST_GLOBAL_SUITE);
        }
    }
    return held_results_add(gtest->suite, &result, error);
}

static bool read_suite(void *data, Json *json G_GNUC_UNUSED, const JsonWalk *walk G_GNUC_UNUSED,
                       GError **error)
{
    Gtest *gtest = data;
    return held_results_release(gtest->suite, gtest->reader, error);
}

static bool read_document(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    ResultReader *reader = ((Gtest *)data)->reader;
    reader_note_timestamp(reader, json_member_text(json, "timestamp"));
    reader_check_claim(reader, json_member_number(json, "failures", 0) > 0);
    return true;
}

bool gtest_read(ResultReader *reader, GError **error)
{
    static const JsonVisit visits[] = {
        {.path = "testsuites[].testsuite[]", .whole = true, .visit = read_test},
        {.path = "testsuites[]", .visit = read_suite},
        {.path = "", .visit = read_document},
        {NULL},
    };
    g_autoptr(HeldResults) suite = held_results_new();
    return json_walk(reader->stream, visits, &(Gtest){.reader = reader, .suite = suite}, error);
}
