#include "results/pytest.h"

#include "base/text.h"

static bool is(const char *word, const char *wanted)
{
    return g_strcmp0(word, wanted) == 0;
}

PendingResult *pytest_result_new(const char *node_id)
{
    /* Not every node id looks like one: doctests and plugins collect files of other kinds. */
    g_auto(TestName) name = test_name_from_node_id(node_id);
    g_autofree char *address = test_node_id_without_group(node_id);
    return pending_result_new_named(&name, address);
}

static Outcome outcome_of(const PytestStage *stage)
{
    bool is_call = is(stage->when, "call");
    if (is(stage->outcome, "passed") && !is_call)
        return OUTCOME_LISTED;
    if (is(stage->outcome, "passed"))
        return stage->was_xfail ? OUTCOME_XPASS : OUTCOME_PASS;
    if (is(stage->outcome, "skipped"))
        return stage->was_xfail ? OUTCOME_XFAIL : OUTCOME_SKIP;
    if (!is_call || !is(stage->outcome, "failed"))
        return OUTCOME_ERROR;
    if (failure_is_unexpected_pass(text_or(stage->message, stage->text)))
        return OUTCOME_XPASS;
    return OUTCOME_FAIL;
}

Result pytest_stage_result(const PytestStage *stage)
{
    Result result = {.outcome = outcome_of(stage), .duration = stage->duration};
    if (is(stage->outcome, "passed"))
        return result;
    result.message = stage->message;
    result.text = stage->text;
    const char *said = text_or(stage->message, text_or(stage->text, ""));
    if (result.outcome == OUTCOME_SKIP && g_str_has_prefix(said, "Skipped: "))
        result.message = said + strlen("Skipped: ");
    if (result.outcome == OUTCOME_XFAIL && (!*said || strstr(said, "XFailed")))
        result.marks |= MARK_NO_TEXT;
    if (result.outcome == OUTCOME_FAIL && !stage->message && strstr(said, " failed subtest"))
        result.marks |= MARK_FROM_SAMPLES;
    if (is(stage->when, "???") || g_str_has_prefix(said, "Failed: Timeout"))
        result.marks |= MARK_CRASH;
    return result;
}

void pytest_add_stage(PendingResult *test, const PytestStage *stage)
{
    Result *whole = &test->result;
    Result part = pytest_stage_result(stage);
    if (part.duration >= 0)
        whole->duration = MAX(whole->duration, 0) + part.duration;
    if (part.outcome <= whole->outcome)
        return;
    /* A teardown that fails after the test did must not hide why the test failed. */
    if (whole->outcome == OUTCOME_FAIL) {
        g_autofree char *both = g_strjoin("\n", text_or(whole->text, ""), part.text, NULL);
        whole->text = pending_result_keep(test, both);
    } else {
        whole->message = pending_result_keep(test, part.message);
        whole->text = pending_result_keep(test, part.text);
    }
    whole->outcome = part.outcome;
    whole->marks = part.marks | (whole->marks & MARK_MIXED);
}

void pytest_add_properties(PendingResult *test, Json *properties)
{
    for (size_t i = 0; i < json_length(properties); i++) {
        Json *property = json_at(properties, i);
        const char *key = json_text(json_at(property, 0));
        if (key)
            facets_add_json(test->facets, key, json_at(property, 1));
        else
            facets_add_json(test->facets, NULL, property);
    }
}

bool pytest_emit(ResultReader *reader, PendingResult *test, GError **error)
{
    if (test->result.outcome == OUTCOME_LISTED) {
        pending_result_mark_unfinished(test);
        reader_break(reader, "%s did not finish", test->result.test.name);
    }
    if (!outcome_is_passing(test->result.outcome))
        test->result.marks &= ~(unsigned)MARK_MIXED;
    return pending_result_emit(test, reader, error);
}

bool pytest_read_collector(ResultReader *reader, const char *node_id, const PytestStage *stage,
                           GError **error)
{
    Result result = pytest_stage_result(stage);
    if (result.outcome == OUTCOME_LISTED)
        return true;
    g_auto(TestName) name = test_name_from_node_id(text_or(node_id, "(session)"));
    result.test = (Test){.suite = name.suite, .name = name.name, .address = text_or(node_id, NULL)};
    if (result.outcome == OUTCOME_SKIP)
        reader_mark_partial(reader, "the whole module %s was skipped", name.name);
    else
        reader_break(reader, "%s failed to load", name.name);
    return reader_emit(reader, &result, error);
}

void pytest_read_exit_status(ResultReader *reader, int status)
{
    enum { PASSED, FAILED, INTERRUPTED, NO_TESTS = 5 };
    if (status == INTERRUPTED)
        reader_break(reader, "pytest was interrupted");
    else if (status != PASSED && status != FAILED && status != NO_TESTS)
        reader_break(reader, "pytest ended with status %d", status);
    reader_check_claim(reader, status == FAILED);
}
