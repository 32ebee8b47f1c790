/* The JSON report of LLVM's lit (`lit -o FILE`). */
#include "base/text.h"
#include "results/formats.h"
#include "results/json_walk.h"

static const OutcomeWord codes[] = {
    {"PASS", OUTCOME_PASS},        {"FIXED", OUTCOME_PASS},   {"FLAKYPASS", OUTCOME_PASS, MARK_MIXED},
    {"FAIL", OUTCOME_FAIL},        {"XFAIL", OUTCOME_XFAIL},  {"TIMEOUT", OUTCOME_FAIL, MARK_CRASH},
    {"XPASS", OUTCOME_XPASS},      {"SKIPPED", OUTCOME_SKIP}, {"EXCLUDED", OUTCOME_SKIP},
    {"UNSUPPORTED", OUTCOME_SKIP}, {NULL, OUTCOME_ERROR},
};

/* The output starts with the script or the exit code, which every failure has. */
static char *telling_line(const char *output)
{
    static const char *const signs[] = {"Timeout: ", "error: ", "Error: ", "Exit Code: "};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *found = strstr(output, signs[i]);
        if (found)
            return g_strndup(found, strcspn(found, "\r\n"));
    }
    return NULL;
}

static bool read_test(void *reader, Json *test, const JsonWalk *walk G_GNUC_UNUSED, GError **error)
{
    const char *address = json_member_text(test, "name");
    const char *code = json_member_text(test, "code");
    if (!address || !code)
        return fail(error, "a test has no 'name' or no 'code'");
    g_auto(TestName) name = test_name_from_lit(address);
    Result result = result_of_word(codes, code);
    result.test = (Test){.suite = name.suite, .name = name.name, .address = address};
    result.duration = json_member_number(test, "elapsed", -1);
    if (!outcome_is_passing(result.outcome))
        result.text = json_member_text(test, "output");
    g_autofree char *message = telling_line(text_or(result.text, ""));
    result.message = message;
    return reader_emit(reader, &result, error);
}

bool lit_read(ResultReader *reader, GError **error)
{
    static const JsonVisit visits[] = {
        {.path = "tests[]", .whole = true, .visit = read_test},
        {NULL},
    };
    if (!json_walk(reader->stream, visits, reader, error))
        return false;
    /* The tests that --max-failures leaves out are not listed. */
    reader_doubt_last_failure(reader);
    return true;
}
