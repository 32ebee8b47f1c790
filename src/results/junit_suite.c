#include "results/junit_suite.h"

#include "base/text.h"
#include "model/history/run.h"
#include "results/gtest.h"
#include "results/held_results.h"
#include "results/worker_signs.h"

#include <math.h>

#define JEST_HOOK_FAILURE "Test execution failure: could be caused by test hooks"
#define VITEST_SEPARATOR " > "

/* Hardly anyone runs more tests at once. */
enum { MOST_JOBS = 128 };

struct JunitSuite {
    ResultReader *reader;
    JunitProducer producer;
    HeldResults *held;    /* NULL if nothing that comes later can change a result */
    GHashTable *blocks;   /* the titles of vitest's `describe` blocks so far */
    WorkerSigns *workers; /* NULL unless it is pytest's, and has a time */
    bool failed_outside_tests;
    guint64 passes_before; /* in the file */

    /* What the header says. The numbers are negative if it does not. */
    char *name;
    double claimed_tests, claimed_time;

    /* What the testcases add up to. */
    guint64 tests, failures, tests_at_last_failure;
    double total_time, longest_time;
};

static bool is_go(JunitProducer producer)
{
    return producer == PRODUCER_GO_JUNIT_REPORT || producer == PRODUCER_GOTESTSUM;
}

static bool is_jest_or_vitest(JunitProducer producer)
{
    return producer == PRODUCER_JEST || producer == PRODUCER_VITEST;
}

JunitSuite *junit_suite_new(ResultReader *reader, JunitProducer producer, const XmlElement *element)
{
    const char *tests = xml_attribute(element, "tests");
    JunitSuite *suite = g_new(JunitSuite, 1);
    *suite = (JunitSuite){
        .reader = reader,
        .producer = producer,
        .passes_before = reader->passes,
        .name = g_strdup(text_or(xml_attribute(element, "name"), "")),
        .claimed_tests = g_ascii_strtod(text_or(tests, "-1"), NULL),
        .claimed_time = duration_parse(text_or(xml_attribute(element, "time"), "")),
    };
    if (is_go(producer) || is_jest_or_vitest(producer) || producer == PRODUCER_GOOGLETEST)
        suite->held = held_results_new();
    if (producer == PRODUCER_VITEST)
        suite->blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (producer == PRODUCER_PYTEST)
        reader->summary.hides_retries = true;
    if (producer == PRODUCER_PYTEST && suite->claimed_time >= 0)
        suite->workers = worker_signs_new();
    /* An empty suite must not answer for the failure that ended the one before it. */
    reader->last_failed = false;
    return suite;
}

void junit_suite_free(JunitSuite *suite)
{
    g_clear_pointer(&suite->held, held_results_free);
    g_clear_pointer(&suite->blocks, g_hash_table_unref);
    g_clear_pointer(&suite->workers, worker_signs_free);
    g_free(suite->name);
    g_free(suite);
}

void junit_suite_doubt_passes(JunitSuite *suite)
{
    suite->failed_outside_tests = true;
}

static void fail_outside_tests(JunitSuite *suite, const char *name)
{
    junit_suite_doubt_passes(suite);
    suite->reader->summary.doubts_passes |= g_str_equal(suite->name, GTEST_GLOBAL_SUITE);
    reader_break(suite->reader, "suite %s failed outside any test", name);
}

/* lit's suites have only the commonest attributes, so its way of naming classes must confirm them. */
static void correct_lit(JunitSuite *suite, Result *result)
{
    const char *class_name = result->test.suite;
    bool is_lit = g_str_has_prefix(class_name, suite->name) && class_name[strlen(suite->name)] == '.';
    if (is_lit && result->outcome == OUTCOME_PASS) {
        result->marks |= MARK_AMBIGUOUS;
        reader_explain_doubt(suite->reader, "lit's XML writes XFAIL as a pass; use `lit -o FILE`");
    }
}

/* A test that was only set up has a testcase, but the header does not count it. */
static void correct_pytest(JunitSuite *suite, Result *result)
{
    if (result->outcome == OUTCOME_PASS && suite->claimed_tests == 0) {
        result->marks |= MARK_AMBIGUOUS;
        reader_explain_doubt(suite->reader,
                             "pytest counts no test as run; leave out --setup-only and --setup-plan");
    }
}

static void correct_playwright(const JunitCase *test, Result *result)
{
    /* Playwright makes these files only for an attempt that failed, or that follows one. */
    static const char *const failed_attempt =
        "^\\[\\[ATTACHMENT\\|.*(error-context\\.md|test-failed-\\d|-retry\\d)";
    bool is_expected_to_fail = facets_get(test->facets, "fail") != NULL;
    if (result->outcome == OUTCOME_FAIL && strstr(result->text, "Expected to fail, but passed.")) {
        result->outcome = OUTCOME_XPASS;
    } else if (result->outcome == OUTCOME_PASS && is_expected_to_fail) {
        result->outcome = OUTCOME_XFAIL;
        result->marks = MARK_NO_TEXT;
    } else if (result->outcome == OUTCOME_PASS && test->output->len) {
        if (g_regex_match_simple(failed_attempt, test->output->str, G_REGEX_MULTILINE, 0))
            result->marks |= MARK_MIXED;
    }
}

/* vitest writes a file or block whose hook threw as one more testcase, under its bare title. */
static void correct_vitest(JunitSuite *suite, const JunitCase *test, Result *result)
{
    const char *name = test->name->str;
    bool is_container = g_str_equal(name, suite->name) || g_hash_table_contains(suite->blocks, name);
    if (result->outcome == OUTCOME_FAIL && is_container)
        fail_outside_tests(suite, name);
    for (const char *end; (end = strstr(name, VITEST_SEPARATOR)); name = end + strlen(VITEST_SEPARATOR))
        g_hash_table_add(suite->blocks, g_strndup(name, (size_t)(end - name)));
    /* Times are exact to the nanosecond, so no test that ran has none. */
    if (result->outcome == OUTCOME_PASS && result->duration == 0) {
        result->marks |= MARK_AMBIGUOUS;
        reader_explain_doubt(suite->reader, "vitest's XML writes a test that did not run, as after --bail, "
                                            "as a pass; use `--reporter=json`");
    }
}

static void correct(JunitSuite *suite, const JunitCase *test, Result *result)
{
    if (suite->producer == PRODUCER_PYTEST)
        correct_pytest(suite, result);
    else if (test->never_started)
        gtest_correct_unstarted(result);
    else if (suite->producer == PRODUCER_LIT)
        correct_lit(suite, result);
    else if (suite->producer == PRODUCER_PLAYWRIGHT)
        correct_playwright(test, result);
    else if (suite->producer == PRODUCER_VITEST)
        correct_vitest(suite, test, result);
    else if (suite->producer == PRODUCER_JEST && result->outcome == OUTCOME_FAIL &&
             strstr(result->test.name, JEST_HOOK_FAILURE))
        fail_outside_tests(suite, suite->name);
    if (result->outcome == OUTCOME_PASS && test->has_unknown_status) {
        result->marks |= MARK_AMBIGUOUS;
        reader_explain_doubt(suite->reader, "unskip does not know the word in a testcase's `status` or "
                                            "`result`; use unskip's JSON Lines");
    }
}

static void note_run_faults(JunitSuite *suite, const Result *result)
{
    const char *name = text_or(result->test.name, result->test.suite);
    bool failed = result->outcome >= OUTCOME_FAIL;
    if (failed && (g_str_equal(result->message, "collection failure") ||
                   g_str_equal(result->test.suite, "Test suite failed to run")))
        reader_break(suite->reader, "%s failed to load", name);
    else if (failed && g_str_equal(result->message, "internal error"))
        reader_break(suite->reader, "the runner had an internal error");
    else if (failed && !*result->test.name)
        fail_outside_tests(suite, result->test.suite);
    else if (result->outcome == OUTCOME_SKIP && g_str_equal(result->message, "collection skipped"))
        reader_mark_partial(suite->reader, "the whole module %s was skipped", name);
}

static void count(JunitSuite *suite, const JunitCase *test)
{
    suite->tests++;
    bool failed = test->by_failure || test->by_error;
    if (failed) {
        suite->failures++;
        suite->tests_at_last_failure = suite->tests;
    }
    if (suite->workers)
        worker_signs_add(suite->workers, test->suite->str, test->duration, failed);
    if (test->duration > 0) {
        suite->total_time += test->duration;
        suite->longest_time = MAX(suite->longest_time, test->duration);
    }
}

bool junit_suite_add(JunitSuite *suite, JunitCase *test, GError **error)
{
    bool allows_no_title = is_jest_or_vitest(suite->producer) || suite->producer == PRODUCER_PLAYWRIGHT;
    if (!test->name->len && allows_no_title) {
        g_string_assign(test->name, UNTITLED_NAME);
    } else if (!test->has_name && !test->has_children) {
        reader_break(suite->reader, "a testcase has no name: the run was interrupted");
        return true;
    }
    if (suite->producer == PRODUCER_PYTEST && memchr(test->name->str, '@', test->name->len))
        g_string_truncate(test->name, test_name_length_without_group(test->name->str));
    Result result = junit_case_result(test);
    count(suite, test);
    correct(suite, test, &result);
    note_run_faults(suite, &result);
    if (!*result.test.name)
        result.test.name = SUITE_RESULT_NAME;
    if (!suite->held)
        return reader_emit(suite->reader, &result, error);
    return held_results_add(suite->held, &result, error);
}

/* Neither converter keeps the word "(cached)", but the package's time gives it away. */
static bool is_cached_go_package(const JunitSuite *suite)
{
    const double package_rounding = 0.0005;
    const double test_rounding = 0.005;
    if (!is_go(suite->producer) || suite->failures || suite->claimed_time < 0)
        return false;
    /* It makes up for a missing time by adding those of the tests. */
    if (suite->producer == PRODUCER_GO_JUNIT_REPORT)
        return fabs(suite->claimed_time - suite->total_time) < package_rounding;
    return suite->claimed_time < package_rounding ||
           suite->claimed_time < suite->longest_time - test_rounding;
}

static void doubt_held_passes(JunitSuite *suite)
{
    if (suite->failed_outside_tests)
        held_results_mark_passes(suite->held, MARK_DOUBTFUL);
    if (is_cached_go_package(suite)) {
        held_results_mark_passes(suite->held, MARK_CACHED);
        reader_explain_doubt(suite->reader, "a Go package took no time of its own, as if it came from the "
                                            "cache; use `go test -json -count=1`");
    }
    /* The header's count leaves todos out. */
    bool has_todos = suite->claimed_tests >= 0 && (double)suite->tests > suite->claimed_tests;
    if (suite->producer == PRODUCER_JEST && has_todos && !suite->failed_outside_tests) {
        held_results_mark_instant_passes(suite->held, MARK_AMBIGUOUS);
        reader_explain_doubt(suite->reader, "jest-junit writes a todo as a pass; use `jest --json`");
    }
}

static bool ran_tests_at_once(const JunitSuite *suite)
{
    /* ctest cuts its own time to whole seconds. */
    if (suite->producer == PRODUCER_CTEST)
        return suite->total_time > suite->claimed_time + 1;
    return suite->producer == PRODUCER_NEXTEST;
}

static void doubt_completeness(JunitSuite *suite)
{
    JunitProducer producer = suite->producer;
    if (producer == PRODUCER_PYTEST || producer == PRODUCER_CTEST || producer == PRODUCER_NEXTEST)
        reader_doubt_last_failure(suite->reader);
    /* The tests that are running when the runner stops are allowed to end. */
    bool failed_near_end = suite->failures > 0 && suite->tests - suite->tests_at_last_failure < MOST_JOBS;
    if (failed_near_end && ran_tests_at_once(suite))
        suite->reader->summary.may_have_stopped_early = true;
    /* After -x, xdist's other workers go on with the tests that they were already given. */
    bool has_few_failures = suite->failures > 0 && suite->failures <= MOST_FAILURES_BEFORE_STOP;
    if (suite->workers && has_few_failures &&
        worker_signs_suggest_workers(suite->workers, suite->claimed_time))
        suite->reader->summary.may_have_stopped_early = true;
}

bool junit_suite_end(JunitSuite *suite, GError **error)
{
    /* Passes that were not held back can only be doubted with the whole file. */
    if (suite->failed_outside_tests && suite->reader->passes > suite->passes_before)
        suite->reader->summary.doubts_passes = true;
    if (suite->held) {
        doubt_held_passes(suite);
        if (!held_results_release(suite->held, suite->reader, error))
            return false;
    }
    doubt_completeness(suite);
    return true;
}
