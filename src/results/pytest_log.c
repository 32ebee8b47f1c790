/* pytest-reportlog: a line for each stage of each attempt, and for each subtest. */
#include "base/clock.h"
#include "base/quick_string.h"
#include "base/text.h"
#include "model/match/sample.h"
#include "results/formats.h"
#include "results/pytest.h"
#include "results/text_reader.h"

enum {
    KEY_NODE_ID,
    KEY_OUTCOME,
    KEY_LONG_FORM,
    KEY_WHEN,
    KEY_PROPERTIES,
    KEY_DURATION,
    KEY_START,
    KEY_TYPE,
    KEY_WORKER,
    KEY_WAS_XFAIL,
    KEY_SUBTEST,
    KEY_EXIT_STATUS,
    KEY_COUNT
};

static const FlatKey keys[KEY_COUNT] = {
    [KEY_NODE_ID] = {FLAT_NAME("nodeid")},
    [KEY_OUTCOME] = {FLAT_NAME("outcome")},
    [KEY_LONG_FORM] = {FLAT_NAME("longrepr")},
    [KEY_WHEN] = {FLAT_NAME("when")},
    [KEY_PROPERTIES] = {FLAT_NAME("user_properties")},
    [KEY_DURATION] = {FLAT_NAME("duration")},
    [KEY_START] = {FLAT_NAME("start")},
    [KEY_TYPE] = {FLAT_NAME("$report_type")},
    [KEY_WORKER] = {FLAT_NAME("node")},
    [KEY_WAS_XFAIL] = {FLAT_NAME("wasxfail")},
    [KEY_SUBTEST] = {FLAT_NAME("_subtest.context")},
    [KEY_EXIT_STATUS] = {FLAT_NAME("exitstatus")},
};

/* The values of one line; NULL for a key that it lacks. */
typedef const FlatValue *PytestReport[KEY_COUNT];

typedef struct {
    ResultReader *reader;
    GTree *running; /* by node id and worker, as xdist interleaves tests */
    bool in_session;
    GString *running_key, *traceback; /* of the line that is being read */
} PytestLog;

static void append_line(GString *text, const char *line)
{
    text_append_bounded(text, text_or(line, ""), strlen(text_or(line, "")));
    g_string_append_c(text, '\n');
}

static void append_traceback(GString *text, const FlatValue *traceback)
{
    const FlatValue *entries = flat_member(traceback, "reprentries");
    FLAT_EACH (entry, entries) {
        const FlatValue *data = flat_member(entry, "data");
        const FlatValue *lines = flat_member(data, "lines");
        const FlatValue *place = flat_member(data, "reprfileloc");
        FLAT_EACH (line, lines)
            append_line(text, flat_text(line));
        if (flat_is(place, json_type_object))
            g_string_append_printf(text, "\n%s:%.0f: %s\n",
                                   text_or(flat_text(flat_member(place, "path")), ""),
                                   flat_number(flat_member(place, "lineno"), 0),
                                   text_or(flat_text(flat_member(place, "message")), ""));
    }
}

/* `longrepr` is text, a skip's [file, line, reason], or a traceback. The stage lends `text`. */
static PytestStage stage_of(const PytestReport report, GString *text)
{
    const FlatValue *long_form = report[KEY_LONG_FORM];
    const FlatValue *chain = flat_member(long_form, "chain");
    g_string_truncate(text, 0);
    FLAT_EACH (link, chain)
        append_traceback(text, flat_at(link, 0));
    if (!flat_at(chain, 0))
        append_traceback(text, flat_member(long_form, "reprtraceback"));
    const FlatValue *crash = flat_member(long_form, "reprcrash");
    return (PytestStage){
        .when = text_or(flat_text(report[KEY_WHEN]), "collect"),
        .outcome = flat_text(report[KEY_OUTCOME]),
        .was_xfail = report[KEY_WAS_XFAIL] != NULL,
        .message = text_or(flat_text(flat_at(long_form, 2)), flat_text(flat_member(crash, "message"))),
        .text = text_or(flat_text(long_form), text->str),
        .duration = flat_number(report[KEY_DURATION], -1),
    };
}

static void add_sample(PendingResult *test, const FlatValue *context, const PytestStage *stage)
{
    Result sample = pytest_stage_result(stage);
    Facets *facets = facets_new();
    g_autoptr(Json) parameters = flat_to_tree(flat_member(context, "kwargs"));
    sample_add_parameters(facets, parameters);
    sample_add_label(facets, flat_text(flat_member(context, "msg")), test->samples->len);
    pending_result_add_sample(test, &sample, facets);
}

static void add_properties(PendingResult *test, const FlatValue *properties)
{
    if (!flat_has_items(properties))
        return;
    g_autoptr(Json) tree = flat_to_tree(properties);
    pytest_add_properties(test, tree);
}

static const char *make_running_key(PytestLog *log, const char *node_id, const char *worker)
{
    string_assign(log->running_key, node_id, strlen(node_id));
    g_string_append_c(log->running_key, '\n');
    if (worker)
        g_string_append(log->running_key, worker);
    return log->running_key->str;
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

static bool read_test_report(PytestLog *log, const PytestReport report, const PytestStage *stage,
                             GError **error)
{
    const char *node_id = flat_text(report[KEY_NODE_ID]);
    if (!node_id || !stage->outcome)
        return fail(error, "a report has no 'nodeid' or no 'outcome'");
    const char *key = make_running_key(log, node_id, flat_text(report[KEY_WORKER]));
    PendingResult *test = g_tree_lookup(log->running, key);
    bool is_last = g_str_equal(stage->when, "teardown") || g_str_equal(stage->when, "???");
    if (!test && g_str_equal(stage->when, "teardown") && g_str_equal(stage->outcome, "passed"))
        return true;
    bool is_first = !test || g_str_equal(stage->when, "setup");
    if (is_first)
        test = start_attempt(log, key, node_id);
    /* Only the earliest time is wanted, and these are slow to parse. */
    if (is_first || !log->reader->summary.timestamp)
        reader_note_time(log->reader, clock_from_seconds(flat_number(report[KEY_START], 0)));
    add_properties(test, report[KEY_PROPERTIES]);
    if (report[KEY_SUBTEST]) {
        add_sample(test, report[KEY_SUBTEST], stage);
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
    const FlatValue *object = text_reader_line_flat(input, input->text_is_unended ? NULL : error);
    if (!object)
        return input->text_is_unended && reader_break_at_cut(log->reader);
    PytestReport report;
    flat_pick(object, keys, KEY_COUNT, report);
    const char *type = flat_text(report[KEY_TYPE]);
    if (!type)
        return fail(error, "the line has no '$report_type'");
    if (g_str_equal(type, "SessionFinish")) {
        log->in_session = false;
        double status = flat_number(report[KEY_EXIT_STATUS], -1);
        pytest_read_exit_status(log->reader, (int)CLAMP(status, -1, 255));
        return end_session(log, error);
    }
    if (g_str_equal(type, "SessionStart") && !end_session(log, error))
        return false;
    log->in_session |= !g_str_equal(type, "WarningMessage");
    PytestStage stage = stage_of(report, log->traceback);
    if (g_str_equal(type, "CollectReport"))
        return pytest_read_collector(log->reader, flat_text(report[KEY_NODE_ID]), &stage, error);
    if (g_str_has_suffix(type, "Report"))
        return read_test_report(log, report, &stage, error);
    return true;
}

bool pytest_log_read(ResultReader *reader, GError **error)
{
    g_autoptr(GTree) running = text_tree_new((GDestroyNotify)pending_result_free);
    g_autoptr(GString) running_key = g_string_new(NULL);
    g_autoptr(GString) traceback = g_string_new(NULL);
    PytestLog log = {
        .reader = reader, .running = running, .running_key = running_key, .traceback = traceback};
    if (!text_reader_lines(reader->stream, SCRUB_JSON, read_line, &log, error))
        return false;
    if (!end_session(&log, error))
        return fail_in(error, reader->summary.name, 0);
    return true;
}
