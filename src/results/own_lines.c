/* unskip's own JSON Lines, which `read` prints and any harness can write. */
#include "base/clock.h"
#include "base/text.h"
#include "model/match/sample.h"
#include "results/formats.h"
#include "results/pending_result.h"
#include "results/text_reader.h"

enum { FORMAT_VERSION = 1, SHORTEST_DIGEST = 32 };

typedef struct {
    ResultReader *reader;
    PendingResult *held; /* its samples may follow */
    char *held_test;
    GTree *started;
    bool promises_end;
} Lines;

static const struct {
    const char *key;
    json_type type;
} key_types[] = {
    {"test", json_type_string},       {"outcome", json_type_string},  {"message", json_type_string},
    {"text", json_type_string},       {"suite", json_type_string},    {"address", json_type_string},
    {"start", json_type_string},      {"broken", json_type_string},   {"partial", json_type_string},
    {"timestamp", json_type_string},  {"facets", json_type_object},   {"tags", json_type_object},
    {"parameters", json_type_object}, {"retried", json_type_boolean}, {"doubtful", json_type_boolean},
    {"crashed", json_type_boolean},   {"lifted", json_type_boolean},  {"end", json_type_boolean},
    {"ambiguous", json_type_boolean}, {"cached", json_type_boolean},  {"inapplicable", json_type_boolean},
};

static bool check_types(Json *line, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(key_types); i++) {
        Json *value = json_member(line, key_types[i].key);
        if (value && !json_object_is_type(value, key_types[i].type))
            return fail(error, "'%s' must be a JSON %s", key_types[i].key,
                        json_type_to_name(key_types[i].type));
    }
    return true;
}

static bool release_held(Lines *lines, GError **error)
{
    g_autoptr(PendingResult) test = g_steal_pointer(&lines->held);
    g_autofree char *name = g_steal_pointer(&lines->held_test);
    if (!test)
        return true;
    /* A test may have only the lines of its samples. But if its start was announced, it did not finish. */
    if (test->result.outcome == OUTCOME_LISTED && g_tree_remove(lines->started, name))
        pending_result_mark_unfinished(test);
    else if (test->result.outcome == OUTCOME_LISTED)
        test->result.outcome = OUTCOME_PASS;
    return pending_result_emit(test, lines->reader, error);
}

static bool name_test(PendingResult *pending, Json *line, GError **error)
{
    Test *test = &pending->result.test;
    const char *id = json_member_text(line, "test");
    const char *suite = json_member_text(line, "suite");
    if (suite) {
        g_autofree char *prefix = g_strconcat(suite, *suite ? "::" : "", NULL);
        if (!g_str_has_prefix(id, prefix))
            return fail(error, "'test' must start with '%s', as 'suite' is given", prefix);
        *test = (Test){
            .suite = pending_result_keep(pending, suite),
            .name = pending_result_keep(pending, id + strlen(prefix)),
        };
    }
    test->address = text_or(pending_result_keep(pending, json_member_text(line, "address")), test->address);
    return true;
}

static bool parse_result(Json *line, Result *result, GError **error)
{
    const char *word = json_member_text(line, "outcome");
    if (!word || !json_member_text(line, "test"))
        return fail(error, "a result needs 'test' and 'outcome'");
    int index = choose_word("outcome", word, outcome_names + OUTCOME_SKIP, error);
    *result = (Result){.outcome = (Outcome)(OUTCOME_SKIP + index),
                       .duration = json_member_number(line, "duration", -1),
                       .message = json_member_text(line, "message"),
                       .text = json_member_text(line, "text")};
    for (const MarkName *mark = mark_names; mark->name; mark++)
        if (json_member_true(line, mark->name))
            result->marks |= mark->mark;
    return index >= 0;
}

static bool read_result(Lines *lines, Json *line, GError **error)
{
    Result result;
    if (!parse_result(line, &result, error))
        return false;
    const char *name = json_member_text(line, "test");
    Json *label = json_member(line, "sample");
    bool continues =
        g_strcmp0(lines->held_test, name) == 0 && (label || lines->held->result.outcome == OUTCOME_LISTED);
    if (!continues) {
        if (!release_held(lines, error))
            return false;
        lines->held = pending_result_new(name);
        lines->held_test = g_strdup(name);
        if (!name_test(lines->held, line, error))
            return false;
    }
    PendingResult *test = lines->held;
    if (label) {
        Facets *facets = facets_new();
        facets_add_json(facets, NULL, json_member(line, "facets"));
        sample_add_parameters(facets, json_member(line, "parameters"));
        sample_add_label(facets, json_object_get_string(label), 0);
        pending_result_add_sample(test, &result, facets);
        return true;
    }
    g_tree_remove(lines->started, name);
    facets_add_json(test->facets, NULL, json_member(line, "facets"));
    test->result = (Result){
        .test = test->result.test,
        .outcome = result.outcome,
        .marks = result.marks,
        .duration = result.duration,
        .message = pending_result_keep(test, result.message),
        .text = pending_result_keep(test, result.text),
    };
    return true;
}

static bool end_run(Lines *lines, GError **error)
{
    if (lines->promises_end)
        reader_break(lines->reader, "the file has no end line: the run died");
    if (!release_held(lines, error))
        return false;
    for (GTreeNode *node = g_tree_node_first(lines->started); node; node = g_tree_node_next(node)) {
        g_autoptr(PendingResult) test = pending_result_new(g_tree_node_key(node));
        pending_result_mark_unfinished(test);
        reader_break(lines->reader, "%s did not finish", (char *)g_tree_node_key(node));
        if (!pending_result_emit(test, lines->reader, error))
            return false;
    }
    g_tree_remove_all(lines->started);
    return true;
}

static bool read_tags(FileSummary *summary, Json *given, GError **error)
{
    if (!given)
        return true;
    g_autoptr(Facets) tags = facets_new();
    facets_add_json(tags, NULL, given);
    const char *clash = facets_clash(summary->tags, tags);
    if (clash)
        return fail(error, "the tag '%s' changes here; give each run as a file of its own", clash);
    facets_fill(summary->tags, tags);
    return true;
}

static bool is_digest(const char *text)
{
    return text && strlen(text) >= SHORTEST_DIGEST && !text[strspn(text, "0123456789abcdef")];
}

static bool read_packages(FileSummary *summary, const char *digest, GError **error)
{
    /* Unknown keys are ignored, so a harness may already use this one for something of its own. */
    if (!is_digest(digest))
        return true;
    if (!summary->packages)
        summary->packages = g_strdup(digest);
    if (!g_str_equal(summary->packages, digest))
        return fail(error, "the installed packages change here; give each run as a file of its own");
    return true;
}

static bool read_run_keys(Lines *lines, Json *line, GError **error)
{
    ResultReader *reader = lines->reader;
    const char *timestamp = json_member_text(line, "timestamp");
    gint64 time = 0;
    if (timestamp && !clock_parse(timestamp, &time))
        return fail(error, "'timestamp' must be an ISO 8601 time, not '%s'", timestamp);
    reader_note_time(reader, time);
    if (json_member_text(line, "broken"))
        reader_break(reader, "%s", json_member_text(line, "broken"));
    if (json_member_text(line, "partial"))
        reader_mark_partial(reader, "%s", json_member_text(line, "partial"));
    reader->summary.doubts_passes |= json_member_true(line, "doubts_passes");
    reader->summary.hides_retries |= json_member_true(line, "hides_retries");
    reader->summary.may_have_stopped_early |= json_member_true(line, "may_have_stopped_early");
    reader->summary.lifted |= json_member_true(line, "lifted");
    if (json_member_text(line, "start"))
        g_tree_insert(lines->started, g_strdup(json_member_text(line, "start")), NULL);
    if (json_member_true(line, "end"))
        lines->promises_end = false;
    return read_tags(&reader->summary, json_member(line, "tags"), error) &&
           read_packages(&reader->summary, json_member_text(line, "packages"), error);
}

/* A line with none of the known keys counts as a result, so that its missing keys are reported. */
static bool is_result(Json *line)
{
    static const char *const run_keys[] = {"unskip",    "start",    "end",
                                           "broken",    "partial",  "tags",
                                           "timestamp", "packages", "may_have_stopped_early"};
    if (json_has(line, "test") || json_has(line, "outcome"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(run_keys); i++)
        if (json_has(line, run_keys[i]))
            return false;
    return true;
}

static bool read_line(void *data, TextReader *input, const char *text G_GNUC_UNUSED, GError **error)
{
    Lines *lines = data;
    bool may_be_cut = input->text_is_unended && lines->promises_end;
    g_autoptr(Json) line = text_reader_line_object(input, may_be_cut ? NULL : error);
    if (!line)
        return may_be_cut;
    if (json_has(line, "unskip")) {
        if (json_member_number(line, "unskip", 0) != FORMAT_VERSION)
            return fail(error, "this unskip reads only version %d of its JSON Lines", FORMAT_VERSION);
        if (!end_run(lines, error))
            return false;
        lines->promises_end = true;
    }
    if (!check_types(line, error))
        return false;
    if (is_result(line) && !read_result(lines, line, error))
        return false;
    return read_run_keys(lines, line, error);
}

bool own_lines_read(ResultReader *reader, GError **error)
{
    g_autoptr(GTree) started = text_tree_new(NULL);
    Lines lines = {.reader = reader, .started = started};
    bool ok = text_reader_lines(reader->stream, SCRUB_JSON, read_line, &lines, error) &&
              (end_run(&lines, error) || fail_in(error, reader->summary.name, 0));
    g_clear_pointer(&lines.held, pending_result_free);
    g_free(lines.held_test);
    return ok;
}
