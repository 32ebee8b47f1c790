/* pytest-json-report: one document, with the stages of each test's last attempt. */
#include "base/clock.h"
#include "base/text.h"
#include "model/match/sample.h"
#include "results/formats.h"
#include "results/json_walk.h"
#include "results/pytest.h"

typedef struct {
    ResultReader *reader;
    guint64 tests;
    double selected; /* negative if the report does not say */
    bool hides_subtests;
} Report;

/* A skip is written as Python's text for the tuple (file, line, reason). */
static char *skip_reason(const char *text)
{
    if (!text || *text != '(')
        return NULL;
    const char *reason = strstr(text, "Skipped: ");
    return reason ? sample_unquote(reason - 1) : NULL;
}

static void add_stage(PendingResult *test, const char *when, Json *json, const char *word)
{
    /* If the word is "xfailed" and the call passed, a subtest has failed. */
    const char *xfail_word = json_member_is(json, "outcome", "passed") ? "xpassed" : "xfailed";
    const char *text = json_member_text(json, "longrepr");
    g_autofree char *reason = skip_reason(text);
    PytestStage stage = {
        .when = when,
        .outcome = json_member_text(json, "outcome"),
        .was_xfail = g_str_equal(word, xfail_word),
        .message = text_or(reason, json_member_text(json_member(json, "crash"), "message")),
        .text = text,
        .duration = json_member_number(json, "duration", -1),
    };
    pytest_add_stage(test, &stage);
}

/* A test's own `outcome` word comes from its last report that did not pass. So it can tell of a failed
 * attempt or subtest that the stages no longer show. */
static void apply_word(Report *report, Result *result, const char *word)
{
    if (!outcome_is_passing(result->outcome) || result->outcome == OUTCOME_XPASS)
        return;
    if (g_str_has_suffix(word, "failed") || g_str_equal(word, "error")) {
        result->outcome = g_str_has_suffix(word, "xfailed") ? OUTCOME_XFAIL : OUTCOME_FAIL;
        result->message = "a subtest failed";
        result->marks |= MARK_NO_TEXT;
    } else if (g_str_equal(word, "rerun") || g_str_equal(word, "retried")) {
        result->marks |= MARK_MIXED;
    } else if (!g_str_equal(word, "passed")) {
        result->marks |= MARK_AMBIGUOUS;
        reader_explain_doubt(report->reader, "pytest-json-report keeps only the last subtest's outcome; use "
                                             "`--unskip-results` or `--report-log`");
        report->hides_subtests = true;
    }
}

static bool read_test(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    static const char *const stages[] = {"setup", "call", "teardown", "???"};
    Report *report = data;
    const char *node_id = json_member_text(json, "nodeid");
    const char *word = json_member_text(json, "outcome");
    if (!node_id || !word)
        return fail(error, "a test has no 'nodeid' or no 'outcome'");
    g_autoptr(PendingResult) test = pytest_result_new(node_id);
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (json_has(json, stages[i]))
            add_stage(test, stages[i], json_member(json, stages[i]), word);
    apply_word(report, &test->result, word);
    pytest_add_properties(test, json_member(json, "user_properties"));
    report->tests++;
    return pytest_emit(report->reader, test, error);
}

static bool read_collector(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Report *report = data;
    const char *text = json_member_text(json, "longrepr");
    g_autofree char *reason = skip_reason(text);
    PytestStage stage = {
        .when = "collect",
        .outcome = json_member_text(json, "outcome"),
        .message = reason,
        .text = text,
        .duration = -1,
    };
    return pytest_read_collector(report->reader, json_member_text(json, "nodeid"), &stage, error);
}

static bool read_summary(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED)
{
    Report *report = data;
    report->selected = json_member_number(json, "collected", -1);
    if (json_member_number(json, "deselected", 0) > 0)
        reader_mark_partial(report->reader, "some tests were deselected");
    return true;
}

static bool read_document(void *data, Json *json, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    Report *report = data;
    if (!json_has(json, "tests"))
        return fail(error, "the report lists no tests; make it without --json-report-summary");
    double exit_code = json_member_number(json, "exitcode", -1);
    int status = (int)CLAMP(exit_code, -1, 255);
    double started = json_member_number(json, "created", 0) - json_member_number(json, "duration", 0);
    reader_note_time(report->reader, clock_from_seconds(started));
    pytest_read_exit_status(report->reader, status);
    if (report->hides_subtests)
        reader_check_claim(report->reader, status != 0);
    if (report->selected < 0)
        reader_doubt_last_failure(report->reader);
    else if ((double)report->tests < report->selected)
        reader_mark_partial(report->reader, "some collected tests did not run");
    return true;
}

bool pytest_report_read(ResultReader *reader, GError **error)
{
    static const JsonVisit visits[] = {
        {.path = "tests[]", .whole = true, .visit = read_test},
        {.path = "collectors[]", .visit = read_collector},
        {.path = "summary", .visit = read_summary},
        {.path = "", .visit = read_document},
        {NULL},
    };
    Report report = {.reader = reader, .selected = -1};
    return json_walk(reader->stream, visits, &report, error);
}
