/* pytest-reportlog: a line for each stage of each attempt, and for each subtest. */
#include "base/clock.h"
#include "base/text.h"
#include "model/match/sample.h"
#include "results/formats.h"
#include "results/pytest.h"
#include "results/text_reader.h"

typedef struct {
    ResultReader *reader;
    GTree *running; /* by node id and worker, as xdist interleaves tests */
    bool in_session;
} PytestLog;

static void append_line(GString *text, const char *line)
{
    text_append_bounded(text, text_or(line, ""), strlen(text_or(line, "")));
    g_string_append_c(text, '\n');
}

static void append_traceback(GString *text, Json *traceback)
{
    Json *entries = json_member(traceback, "reprentries");
    for (size_t i = 0; i < json_length(entries); i++) {
        Json *entry = json_member(json_at(entries, i), "data");
        Json *place = json_member(entry, "reprfileloc");
        for (size_t line = 0; line < json_length(json_member(entry, "lines")); line++)
            append_line(text, json_text(json_at(json_member(entry, "lines"), line)));
        if (json_is_object(place))
            g_string_append_printf(text, "\n%s:%.0f: %s\n", text_or(json_member_text(place, "path"), ""),
                                   json_member_number(place, "lineno", 0),
                                   text_or(json_member_text(place, "message"), ""));
    }
}

/* `longrepr` is text, a skip's [file, line, reason], or a traceback. The stage lends `text`. */
static PytestStage stage_of(Json *report, GString *text)
{
    Json *long_form = json_member(report, "longrepr");
    Json *chain = json_member(long_form, "chain");
    for (size_t i = 0; i < json_length(chain); i++)
        append_traceback(text, json_at(json_at(chain, i), 0));
    if (!json_length(chain))
        append_traceback(text, json_member(long_form, "reprtraceback"));
    return (PytestStage){
        .when = text_or(json_member_text(report, "when"), "collect"),
        .outcome = json_member_text(report, "outcome"),
        .was_xfail = json_has(report, "wasxfail"),
        .message = text_or(json_text(json_at(long_form, 2)),
                           json_member_text(json_member(long_form, "reprcrash"), "message")),
        .text = text_or(json_text(long_form), text->str),
        .duration = json_member_number(report, "duration", -1),
    };
}

static void add_sample(PendingResult *test, Json *report, const PytestStage *stage)
{
    Json *context = json_member(report, "_subtest.context");
    Result sample = pytest_stage_result(stage);
    Facets *facets = facets_new();
    sample_add_parameters(facets, json_member(context, "kwargs"));
    sample_add_label(facets, json_member_text(context, "msg"), test->samples->len);
    pending_result_add_sample(test, &sample, facets);
}

/* If the test is already running, this is a retry. So the last attempt failed, even if no report said so. */
static PendingResult *start_attempt(PytestLog *log, const char *key, const char *node_id)
{
    PendingResult *test = pytest_result_new(node_id);
    if (g_tree_lookup(log->running, key))
        test->result.marks = MARK_MIXED;
    g_tree_replace(log->running, g_strdup(key), test);
    return test;
}

static bool read_test_report(PytestLog *log, Json *report, const PytestStage *stage, GError **error)
{
    const char *node_id = json_member_text(report, "nodeid");
    if (!node_id || !stage->outcome)
        return fail(error, "a report has no 'nodeid' or no 'outcome'");
    g_autofree char *key = g_strconcat(node_id, "\n", json_member_text(report, "node"), NULL);
    PendingResult *test = g_tree_lookup(log->running, key);
    bool is_last = g_str_equal(stage->when, "teardown") || g_str_equal(stage->when, "???");
    if (!test && g_str_equal(stage->when, "teardown") && g_str_equal(stage->outcome, "passed"))
        return true;
    if (!test || g_str_equal(stage->when, "setup"))
        test = start_attempt(log, key, node_id);
    reader_note_time(log->reader, clock_from_seconds(json_member_number(report, "start", 0)));
    pytest_add_properties(test, json_member(report, "user_properties"));
    if (json_has(report, "_subtest.context")) {
        add_sample(test, report, stage);
        return true;
    }
    if (g_str_equal(stage->outcome, "rerun") || g_str_equal(stage->outcome, "retried")) {
        test->result = (Result){.test = test->result.test, .marks = MARK_MIXED, .duration = -1};
        g_array_set_size(test->samples, 0);
        return true;
    }
    pytest_add_stage(test, stage);
    bool awaits_retry = test->result.outcome == OUTCOME_LISTED && test->result.marks & MARK_MIXED;
    if (!is_last || awaits_retry)
        return true;
    bool ok = pytest_emit(log->reader, test, error);
    g_tree_remove(log->running, key);
    return ok;
}

/* A test that passed and then died in its teardown has not passed. */
static bool end_session(PytestLog *log, GError **error)
{
    if (log->in_session)
        reader_break(log->reader, "the log has no SessionFinish: pytest died");
    log->in_session = false;
    for (GTreeNode *node = g_tree_node_first(log->running); node; node = g_tree_node_next(node)) {
        PendingResult *test = g_tree_node_value(node);
        if (test->result.outcome < OUTCOME_FAIL)
            test->result.outcome = OUTCOME_LISTED;
        if (!pytest_emit(log->reader, test, error))
            return false;
    }
    g_tree_remove_all(log->running);
    reader_doubt_last_failure(log->reader);
    return true;
}

static bool read_line(void *data, TextReader *input, const char *line G_GNUC_UNUSED, GError **error)
{
    PytestLog *log = data;
    g_autoptr(Json) report = text_reader_line_object(input, input->text_is_unended ? NULL : error);
    if (!report)
        return input->text_is_unended && reader_break_at_cut(log->reader);
    const char *type = json_member_text(report, "$report_type");
    if (!type)
        return fail(error, "the line has no '$report_type'");
    if (g_str_equal(type, "SessionFinish")) {
        log->in_session = false;
        double status = json_member_number(report, "exitstatus", -1);
        pytest_read_exit_status(log->reader, (int)CLAMP(status, -1, 255));
        return end_session(log, error);
    }
    if (g_str_equal(type, "SessionStart") && !end_session(log, error))
        return false;
    log->in_session |= !g_str_equal(type, "WarningMessage");
    g_autoptr(GString) text = g_string_new(NULL);
    PytestStage stage = stage_of(report, text);
    if (g_str_equal(type, "CollectReport"))
        return pytest_read_collector(log->reader, json_member_text(report, "nodeid"), &stage, error);
    if (g_str_has_suffix(type, "Report"))
        return read_test_report(log, report, &stage, error);
    return true;
}

bool pytest_log_read(ResultReader *reader, GError **error)
{
    g_autoptr(GTree) running = text_tree_new((GDestroyNotify)pending_result_free);
    PytestLog log = {.reader = reader, .running = running};
    if (!text_reader_lines(reader->stream, SCRUB_JSON, read_line, &log, error))
        return false;
    if (!end_session(&log, error))
        return fail_in(error, reader->summary.name, 0);
    return true;
}
