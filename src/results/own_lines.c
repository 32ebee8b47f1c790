/* unskip's own JSON Lines, which `read` prints and any harness can write. */
#include "base/clock.h"
#include "base/text.h"
#include "model/match/sample.h"
#include "results/formats.h"
#include "results/own_keys.h"
#include "results/pending_result.h"
#include "results/text_reader.h"

enum { FORMAT_VERSION = 1, SHORTEST_DIGEST = 32 };

typedef struct {
    ResultReader *reader;
    PendingResult *held;   /* its samples may follow */
    const char *held_test; /* as the line spells it; NULL if none is held */
    GTree *started;
    bool promises_end;
} Lines;

static bool release_held(Lines *lines, GError **error)
{
    PendingResult *test = lines->held;
    const char *name = g_steal_pointer(&lines->held_test);
    if (!name)
        return true;
    /* A test may have only the lines of its samples. But if its start was announced, it did not finish. */
    if (test->result.outcome == OUTCOME_LISTED && g_tree_remove(lines->started, name))
        pending_result_mark_unfinished(test);
    else if (test->result.outcome == OUTCOME_LISTED)
        test->result.outcome = OUTCOME_PASS;
    return pending_result_emit(test, lines->reader, error);
}

static bool name_test(PendingResult *pending, const OwnLine *line, GError **error)
{
    Test *test = &pending->result.test;
    const char *id = own_line_text(line, OWN_TEST);
    const char *suite = own_line_text(line, OWN_SUITE);
    if (suite) {
        g_autofree char *prefix = g_strconcat(suite, *suite ? "::" : "", NULL);
        if (!g_str_has_prefix(id, prefix))
            return fail(error, "'test' must start with '%s', as 'suite' is given", prefix);
        *test = (Test){
            .suite = pending_result_keep(pending, suite),
            .name = pending_result_keep(pending, id + strlen(prefix)),
        };
    }
    test->address = text_or(pending_result_keep(pending, own_line_text(line, OWN_ADDRESS)), test->address);
    return true;
}

static bool parse_result(const OwnLine *line, Result *result, GError **error)
{
    const char *word = own_line_text(line, OWN_OUTCOME);
    if (!word || !own_line_text(line, OWN_TEST))
        return fail(error, "a result needs 'test' and 'outcome'");
    int index = choose_word("outcome", word, outcome_names + OUTCOME_SKIP, error);
    *result = (Result){.outcome = (Outcome)(OUTCOME_SKIP + index),
                       .duration = flat_number(line->values[OWN_DURATION], -1),
                       .marks = own_line_marks(line),
                       .message = own_line_text(line, OWN_MESSAGE),
                       .text = own_line_text(line, OWN_TEXT)};
    return index >= 0;
}

static void add_facets(Facets *facets, const FlatValue *object)
{
    if (!flat_has_items(object))
        return;
    g_autoptr(Json) tree = flat_to_tree(object);
    facets_add_json(facets, NULL, tree);
}

static bool read_result(Lines *lines, const OwnLine *line, GError **error)
{
    Result result;
    if (!parse_result(line, &result, error))
        return false;
    const char *name = own_line_text(line, OWN_TEST);
    g_autoptr(Json) label = flat_to_tree(line->values[OWN_SAMPLE]);
    bool continues =
        g_strcmp0(lines->held_test, name) == 0 && (label || lines->held->result.outcome == OUTCOME_LISTED);
    if (!continues) {
        if (!release_held(lines, error))
            return false;
        pending_result_restart(lines->held, name);
        lines->held_test = lines->held->spelling->str;
        if (!name_test(lines->held, line, error))
            return false;
    }
    PendingResult *test = lines->held;
    if (label) {
        Facets *facets = facets_new();
        g_autoptr(Json) parameters = flat_to_tree(line->values[OWN_PARAMETERS]);
        add_facets(facets, line->values[OWN_FACETS]);
        sample_add_parameters(facets, parameters);
        sample_add_label(facets, json_object_get_string(label), 0);
        pending_result_add_sample(test, &result, facets);
        return true;
    }
    g_tree_remove(lines->started, name);
    add_facets(test->facets, line->values[OWN_FACETS]);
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

static bool read_tags(FileSummary *summary, const FlatValue *given, GError **error)
{
    if (!given)
        return true;
    g_autoptr(Facets) tags = facets_new();
    add_facets(tags, given);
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

static bool read_run_keys(Lines *lines, const OwnLine *line, GError **error)
{
    ResultReader *reader = lines->reader;
    const char *timestamp = own_line_text(line, OWN_TIMESTAMP);
    gint64 time = 0;
    if (timestamp && !clock_parse(timestamp, &time))
        return fail(error, "'timestamp' must be an ISO 8601 time, not '%s'", timestamp);
    if (timestamp)
        reader_note_time(reader, time);
    if (own_line_text(line, OWN_BROKEN))
        reader_break(reader, "%s", own_line_text(line, OWN_BROKEN));
    if (own_line_text(line, OWN_PARTIAL))
        reader_mark_partial(reader, "%s", own_line_text(line, OWN_PARTIAL));
    reader->summary.doubts_passes |= own_line_is_true(line, OWN_DOUBTS_PASSES);
    reader->summary.hides_retries |= own_line_is_true(line, OWN_HIDES_RETRIES);
    reader->summary.may_have_stopped_early |= own_line_is_true(line, OWN_MAY_HAVE_STOPPED_EARLY);
    reader->summary.lifted |= own_line_is_true(line, OWN_LIFTED);
    if (own_line_text(line, OWN_START))
        g_tree_insert(lines->started, g_strdup(own_line_text(line, OWN_START)), NULL);
    if (own_line_is_true(line, OWN_END))
        lines->promises_end = false;
    return read_tags(&reader->summary, line->values[OWN_TAGS], error) &&
           read_packages(&reader->summary, own_line_text(line, OWN_PACKAGES), error);
}

/* A line with none of the known keys counts as a result, so that its missing keys are reported. */
static bool is_result(const OwnLine *line)
{
    static const OwnKey run_keys[] = {OWN_UNSKIP,    OWN_START,    OWN_END,
                                      OWN_BROKEN,    OWN_PARTIAL,  OWN_TAGS,
                                      OWN_TIMESTAMP, OWN_PACKAGES, OWN_MAY_HAVE_STOPPED_EARLY};
    if (line->values[OWN_TEST] || line->values[OWN_OUTCOME])
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(run_keys); i++)
        if (line->values[run_keys[i]])
            return false;
    return true;
}

static bool read_line(void *data, TextReader *input, const char *text G_GNUC_UNUSED, GError **error)
{
    Lines *lines = data;
    bool may_be_cut = input->text_is_unended && lines->promises_end;
    const FlatValue *object = text_reader_line_flat(input, may_be_cut ? NULL : error);
    if (!object)
        return may_be_cut;
    OwnLine line;
    own_line_fill(&line, object);
    if (line.values[OWN_UNSKIP]) {
        if (flat_number(line.values[OWN_UNSKIP], 0) != FORMAT_VERSION)
            return fail(error, "this unskip reads only version %d of its JSON Lines", FORMAT_VERSION);
        if (!end_run(lines, error))
            return false;
        lines->promises_end = true;
    }
    if (!own_line_check_types(&line, error))
        return false;
    if (is_result(&line) && !read_result(lines, &line, error))
        return false;
    return line.end <= OWN_START || read_run_keys(lines, &line, error);
}

bool own_lines_read(ResultReader *reader, GError **error)
{
    g_autoptr(GTree) started = text_tree_new(NULL);
    g_autoptr(PendingResult) held = pending_result_new("");
    Lines lines = {.reader = reader, .held = held, .started = started};
    if (!text_reader_lines(reader->stream, SCRUB_JSON, read_line, &lines, error))
        return false;
    return end_run(&lines, error) || fail_in(error, reader->summary.name, 0);
}
