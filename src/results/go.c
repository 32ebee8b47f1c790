/* `go test -json`: events of packages and tests, with the compiler's plain lines among them. */
#include "base/text.h"
#include "results/formats.h"
#include "results/held_results.h"
#include "results/text_reader.h"

#define BUILD_FAILURE "^FAIL\\s+(\\S+) \\[(?:build|setup) failed\\]\\r?$"

typedef struct {
    GString *output;
    Facets *facets;
    bool has_subtests, ran_a_subtest;
} Running;

typedef struct {
    GTree *tests; /* those that are running */
    GString *output;
    HeldResults *results; /* only the package's last lines tell whether they are cached */
    bool has_failure, has_ended, is_cached;
    bool started_none_since_failure; /* under -failfast, parallel tests still end after it */
} Package;

typedef struct {
    ResultReader *reader;
    GTree *packages;
    GString *build_output;
    GRegex *build_failure;
} Go;

static const OutcomeWord verdicts[] = {
    {"pass", OUTCOME_PASS}, {"fail", OUTCOME_FAIL}, {"skip", OUTCOME_SKIP}, {NULL, OUTCOME_LISTED}};

static void running_free(void *data)
{
    Running *test = data;
    g_string_free(test->output, TRUE);
    facets_free(test->facets);
    g_free(test);
}

static void package_free(void *data)
{
    Package *package = data;
    g_tree_unref(package->tests);
    held_results_free(package->results);
    g_string_free(package->output, TRUE);
    g_free(package);
}

static Package *package_named(Go *go, const char *name)
{
    Package *package = g_tree_lookup(go->packages, name);
    if (!package) {
        package = g_new(Package, 1);
        *package = (Package){
            .tests = text_tree_new(running_free),
            .output = g_string_new(NULL),
            .results = held_results_new(),
        };
        g_tree_insert(go->packages, g_strdup(name), package);
    }
    return package;
}

static void append_output(GString *output, const char *more)
{
    static const char *const framing[] = {"=== ", "--- PASS", "--- FAIL", "--- SKIP", NULL};
    if (more && !text_starts_with_any(more + strspn(more, " "), framing))
        text_append_bounded(output, more, strlen(more));
}

static bool release_results(Go *go, Package *package, Outcome verdict, GError **error)
{
    if (package->is_cached) {
        held_results_mark_passes(package->results, MARK_CACHED);
        reader_explain_doubt(go->reader, "Go replayed results from its cache; use `go test -json -count=1`");
    }
    /* Any of its tests may have left behind what TestMain or the race detector then found. */
    if (verdict == OUTCOME_FAIL && !package->has_failure && !g_tree_nnodes(package->tests))
        held_results_mark_passes(package->results, MARK_DOUBTFUL);
    package->is_cached = false;
    go->reader->summary.may_have_stopped_early |= package->started_none_since_failure;
    return held_results_release(package->results, go->reader, error);
}

/* `verdict` is OUTCOME_LISTED if the log ended before the package did. */
static bool end_package(Go *go, const char *name, Package *package, Outcome verdict, GError **error)
{
    if (!release_results(go, package, verdict, error))
        return false;
    for (GTreeNode *node = g_tree_node_first(package->tests); node; node = g_tree_node_next(node)) {
        const Running *test = g_tree_node_value(node);
        Result result = {
            .test = {.suite = name, .name = g_tree_node_key(node)},
            .outcome = OUTCOME_ERROR,
            .marks = MARK_CRASH,
            .duration = -1,
            .message = UNFINISHED_MESSAGE,
            .text = test->output->str,
            .facets = test->facets,
        };
        /* A benchmark that goes well gets no verdict. */
        if (g_str_has_prefix(result.test.name, "Benchmark"))
            continue;
        package->has_failure = true;
        reader_break(go->reader, "%s of %s did not finish", result.test.name, name);
        if (!reader_emit(go->reader, &result, error))
            return false;
    }
    g_tree_remove_all(package->tests);
    bool failed = verdict == OUTCOME_FAIL;
    bool is_unexplained = failed && !package->has_failure;
    package->has_failure |= failed;
    package->has_ended = true;
    if (!is_unexplained)
        return true;
    reader_break(go->reader, "package %s failed outside any test", name);
    g_string_append(go->build_output, package->output->str);
    Result result = {
        .test = {.suite = name, .name = SUITE_RESULT_NAME},
        .outcome = OUTCOME_ERROR,
        .duration = -1,
        .text = go->build_output->str,
    };
    bool ok = reader_emit(go->reader, &result, error);
    g_string_truncate(go->build_output, 0);
    return ok;
}

static void note_subtest(Package *package, const char *name, Outcome outcome)
{
    g_autofree char *outer_name = g_strdup(name);
    for (char *slash; (slash = strrchr(outer_name, '/'));) {
        *slash = '\0';
        Running *outer = g_tree_lookup(package->tests, outer_name);
        if (outer) {
            outer->has_subtests = true;
            outer->ran_a_subtest |= outcome_ran(outcome);
        }
    }
}

static bool read_test_event(const char *suite, Package *package, Json *event, GError **error)
{
    const char *name = json_member_text(event, "Test");
    const char *action = json_member_text(event, "Action");
    Running *test = g_tree_lookup(package->tests, name);
    if (g_str_equal(action, "run") && !test) {
        test = g_new(Running, 1);
        *test = (Running){.output = g_string_new(NULL), .facets = facets_new()};
        g_tree_insert(package->tests, g_strdup(name), test);
        package->has_ended = false;
        package->started_none_since_failure = false;
    }
    append_output(test ? test->output : package->output, json_member_text(event, "Output"));
    if (test && g_str_equal(action, "attr"))
        facets_add_json(test->facets, json_member_text(event, "Key"), json_member(event, "Value"));
    Result result = result_of_word(verdicts, action);
    if (result.outcome == OUTCOME_LISTED)
        return true;
    result.test = (Test){.suite = suite, .name = name};
    result.duration = json_member_number(event, "Elapsed", -1);
    if (test) {
        result.facets = test->facets;
        if (result.outcome == OUTCOME_PASS && test->has_subtests && !test->ran_a_subtest)
            result.outcome = OUTCOME_SKIP;
        if (result.outcome != OUTCOME_PASS)
            result.text = test->output->str;
    }
    package->has_failure |= result.outcome == OUTCOME_FAIL;
    package->started_none_since_failure |= result.outcome == OUTCOME_FAIL;
    package->has_ended = false;
    note_subtest(package, name, result.outcome);
    bool ok = held_results_add(package->results, &result, error);
    g_tree_remove(package->tests, name);
    return ok;
}

static bool read_plain_line(Go *go, const char *line, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    text_append_paragraph(go->build_output, line);
    if (!g_regex_match(go->build_failure, line, 0, &match))
        return true;
    g_autofree char *name = g_match_info_fetch(match, 1);
    return end_package(go, name, package_named(go, name), OUTCOME_FAIL, error);
}

static bool read_line(void *data, TextReader *input, const char *line, GError **error)
{
    Go *go = data;
    if (!strstr(line, "\"Action\"") && !g_str_has_prefix(line, "{\"Time\""))
        return read_plain_line(go, line, error);
    g_autoptr(Json) event = text_reader_line_object(input, input->text_is_unended ? NULL : error);
    if (!event)
        return input->text_is_unended && reader_break_at_cut(go->reader);
    const char *action = json_member_text(event, "Action");
    const char *name = text_or(json_member_text(event, "Package"), "");
    if (!action)
        return fail(error, "an event has no 'Action'");
    if (!go->reader->summary.timestamp)
        reader_note_timestamp(go->reader, json_member_text(event, "Time"));
    if (g_str_has_prefix(action, "build-")) {
        append_output(go->build_output, json_member_text(event, "Output"));
        return true;
    }
    Package *package = package_named(go, name);
    if (!text_is_empty(json_member_text(event, "Test")))
        return read_test_event(name, package, event, error);
    const char *output = text_or(json_member_text(event, "Output"), "");
    append_output(package->output, output);
    if (g_str_has_prefix(output, "ok ") && strstr(output, "\t(cached)"))
        package->is_cached = true;
    Outcome verdict = result_of_word(verdicts, action).outcome;
    if (verdict == OUTCOME_LISTED)
        return true;
    return end_package(go, name, package, verdict, error);
}

bool go_is_meant(const char *head, size_t length G_GNUC_UNUSED)
{
    return g_regex_match_simple(
        "^\\{[^{\\n]*\"Action\": ?\"(?:start|run|output|pass|fail|skip|build-)|" BUILD_FAILURE,
        text_skip_bom(head), G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool go_read(ResultReader *reader, GError **error)
{
    g_autoptr(GTree) packages = text_tree_new(package_free);
    g_autoptr(GString) build_output = g_string_new(NULL);
    g_autoptr(GRegex) build_failure = g_regex_new(BUILD_FAILURE, 0, 0, NULL);
    Go go = {
        .reader = reader,
        .packages = packages,
        .build_output = build_output,
        .build_failure = build_failure,
    };
    if (!text_reader_lines(reader->stream, SCRUB_JSON, read_line, &go, error))
        return false;
    for (GTreeNode *node = g_tree_node_first(packages); node; node = g_tree_node_next(node)) {
        Package *package = g_tree_node_value(node);
        if (package->has_ended)
            continue;
        reader_break(reader, "package %s did not finish", (char *)g_tree_node_key(node));
        if (!end_package(&go, g_tree_node_key(node), package, OUTCOME_LISTED, error))
            return fail_in(error, reader->summary.name, 0);
    }
    return true;
}
