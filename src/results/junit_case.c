#include "results/junit_case.h"

#include "base/quick_string.h"
#include "base/text.h"

JunitCase junit_case_new(void)
{
    JunitCase test = {.facets = facets_new()};
    GString **strings[] = {&test.suite,  &test.name,          &test.message,    &test.text,
                           &test.output, &test.child_message, &test.child_text, &test.child_type};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = g_string_new(NULL);
    return test;
}

void junit_case_clear(JunitCase *test)
{
    GString *strings[] = {test->suite,  test->name,          test->message,    test->text,
                          test->output, test->child_message, test->child_text, test->child_type};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_string_free(strings[i], TRUE);
    facets_free(test->facets);
}

/* OUTCOME_LISTED for a word that is not known. */
static Outcome outcome_of_word(const char *word)
{
    static const OutcomeWord words[] = {
        {"run", OUTCOME_PASS},          {"completed", OUTCOME_PASS},  {"pass", OUTCOME_PASS},
        {"passed", OUTCOME_PASS},       {"success", OUTCOME_PASS},    {"successful", OUTCOME_PASS},
        {"succeeded", OUTCOME_PASS},    {"ok", OUTCOME_PASS},         {"notrun", OUTCOME_SKIP},
        {"disabled", OUTCOME_SKIP},     {"skipped", OUTCOME_SKIP},    {"skip", OUTCOME_SKIP},
        {"ignored", OUTCOME_SKIP},      {"suppressed", OUTCOME_SKIP}, {"pending", OUTCOME_SKIP},
        {"untested", OUTCOME_SKIP},     {"todo", OUTCOME_SKIP},       {"xfail", OUTCOME_XFAIL},
        {"xfailed", OUTCOME_XFAIL},     {"fail", OUTCOME_FAIL},       {"failed", OUTCOME_FAIL},
        {"failure", OUTCOME_FAIL},      {"error", OUTCOME_ERROR},     {"timeout", OUTCOME_ERROR},
        {"interrupted", OUTCOME_ERROR}, {"cancelled", OUTCOME_ERROR}, {NULL, OUTCOME_LISTED},
    };
    if (text_is_empty(word))
        return OUTCOME_PASS;
    return result_of_word(words, word).outcome;
}

static void read_status(JunitCase *test, const XmlElement *element)
{
    static const char *const keys[] = {"status", "result"};
    test->by_attribute = OUTCOME_PASS;
    test->has_unknown_status = false;
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && test->by_attribute == OUTCOME_PASS; i++) {
        Outcome outcome = outcome_of_word(xml_attribute(element, keys[i]));
        if (outcome == OUTCOME_LISTED)
            test->has_unknown_status = true;
        else
            test->by_attribute = outcome;
    }
}

static void assign(GString *string, const char *text)
{
    string_assign(string, text, strlen(text));
}

void junit_case_start(JunitCase *test, const XmlElement *element, const char *suite_path)
{
    const char *name = xml_attribute(element, "name");
    const char *time = xml_attribute(element, "time");
    const char *class_name = xml_attribute(element, "classname");
    assign(test->suite, text_or(class_name, suite_path));
    assign(test->name, text_or(name, ""));
    GString *texts[] = {test->message, test->text, test->output};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i]->len)
            g_string_truncate(texts[i], 0);
    facets_clear(test->facets);
    test->has_name = !text_is_empty(name) || !text_is_empty(class_name);
    test->duration = time ? duration_parse(time) : -1;
    read_status(test, element);
    test->by_failure = OUTCOME_LISTED;
    test->by_error = OUTCOME_LISTED;
    test->by_skip = OUTCOME_LISTED;
    test->failure_is_expected = false;
    test->had_failed_attempt = false;
    test->has_children = false;
}

bool junit_case_start_child(JunitCase *test, const char *name, const XmlElement *element)
{
    static const char *const attempts[] = {"flakyFailure", "flakyError", "rerunFailure",
                                           "rerunError",   "rerun",      NULL};
    static const char *const verdicts[] = {"failure", "error", "skipped", NULL};
    test->had_failed_attempt |= g_strv_contains(attempts, name);
    if (!g_strv_contains(verdicts, name))
        return false;
    test->has_children = true;
    assign(test->child_message, text_or(xml_attribute(element, "message"), ""));
    assign(test->child_type, text_or(xml_attribute(element, "type"), ""));
    g_string_truncate(test->child_text, 0);
    return true;
}

static Outcome outcome_of_skip(JunitCase *test, const char *type, const char *message)
{
    static const char *const could_not_start[] = {"Unable to find executable", "Required Files Missing",
                                                  "Fixture dependency failed", NULL};
    test->failure_is_expected |= g_str_equal(type, "todo") || strstr(message, "!mayfail");
    if (g_str_equal(type, "pytest.xfail") || g_str_equal(type, "XFAIL"))
        return OUTCOME_XFAIL;
    if (text_starts_with_any(message, could_not_start))
        return OUTCOME_ERROR;
    return OUTCOME_SKIP;
}

void junit_case_end_child(JunitCase *test, const char *name)
{
    const char *type = test->child_type->str;
    const char *message = test->child_message->str;
    const char *text = test->child_text->str;
    bool had_failed = test->by_failure || test->by_error;
    if (g_str_equal(name, "skipped")) {
        Outcome outcome = outcome_of_skip(test, type, message);
        test->by_skip = MAX(test->by_skip, outcome);
        if (had_failed || test->message->len || test->text->len)
            return;
    } else if (g_str_equal(name, "error")) {
        Outcome outcome = g_str_equal(type, "UnexpectedSuccess") ? OUTCOME_XPASS : OUTCOME_ERROR;
        test->by_error = MAX(test->by_error, outcome);
    } else {
        Outcome outcome = failure_is_unexpected_pass(text_or(message, text)) ? OUTCOME_XPASS : OUTCOME_FAIL;
        test->by_failure = MAX(test->by_failure, outcome);
    }
    if (!had_failed) {
        assign(test->message, message);
        g_string_truncate(test->text, 0);
    } else if (!strstr(text, message)) {
        text_append_paragraph(test->text, message);
    }
    text_append_paragraph(test->text, text);
}

static Outcome decide(const JunitCase *test)
{
    if (test->by_error == OUTCOME_ERROR || (test->by_error && test->by_failure != OUTCOME_FAIL))
        return test->by_error;
    if (test->by_failure && test->failure_is_expected)
        return OUTCOME_XFAIL;
    /* A subtest failed as expected, and pytest took the rest of the test for an unexpected pass. */
    if (test->by_failure == OUTCOME_XPASS && test->by_skip == OUTCOME_XFAIL)
        return OUTCOME_XFAIL;
    if (test->by_failure)
        return test->by_failure;
    if (test->by_skip)
        return test->by_skip;
    return test->by_attribute;
}

bool junit_case_shows_failure(const JunitCase *test)
{
    return test->by_failure || test->by_error || test->had_failed_attempt || decide(test) >= OUTCOME_FAIL;
}

Result junit_case_result(JunitCase *test)
{
    Result result = {
        .test = {.suite = test->suite->str, .name = test->name->str},
        .outcome = decide(test),
        .duration = test->duration,
        .message = test->message->str,
        .text = test->text->str,
        .facets = test->facets,
    };
    if (result.outcome == OUTCOME_XFAIL && test->by_failure != OUTCOME_FAIL)
        result.marks |= MARK_NO_TEXT;
    if (outcome_is_passing(result.outcome) && test->had_failed_attempt)
        result.marks |= MARK_MIXED;
    if (result.outcome == OUTCOME_ERROR && strstr(result.message, "crashed while running"))
        result.marks |= MARK_CRASH;
    /* ctest and Bazel put all that is known about a failure in its output. */
    if (result.outcome >= OUTCOME_FAIL && !result.text[strspn(result.text, " \t\r\n")])
        result.text = test->output->str;
    return result;
}
