#include "results/reader.h"

#include "base/clock.h"
#include "base/quick_string.h"
#include "base/text.h"
#include "results/decimal.h"

#include <math.h>

#define CUT_MARK "\n[... cut by unskip ...]\n"

enum { SKIP_REASON_MOST_BYTES = 512, SUMMARY_MOST_CHARACTERS = 300 };

static size_t character_start(const char *text, size_t offset)
{
    while (offset && (text[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

static void cut_middle(GString *text, size_t most)
{
    if (text->len <= most)
        return;
    size_t from = character_start(text->str, most / 2);
    size_t to = character_start(text->str, text->len - most / 2 + strlen(CUT_MARK) + 4);
    g_string_erase(text, (gssize)from, (gssize)(to - from));
    g_string_insert(text, (gssize)from, CUT_MARK);
}

void text_append_bounded(GString *text, const char *more, size_t length)
{
    string_append(text, more, length);
    if (text->len > 8 * TEXT_MOST_BYTES)
        cut_middle(text, 4 * TEXT_MOST_BYTES);
}

void text_append_paragraph(GString *text, const char *more)
{
    if (text_is_empty(more))
        return;
    if (text->len)
        g_string_append_c(text, '\n');
    text_append_bounded(text, more, strlen(more));
}

/* The length of the colour code at `text`, raw or as pytest and the scrubber spell it; 0 if none. */
static size_t colour_code_length(const char *text)
{
    size_t length;
    if (*text != '\x1b' && *text != '#')
        return 0;
    if (g_str_has_prefix(text, "\x1b["))
        length = strlen("\x1b[");
    else if (g_str_has_prefix(text, "#x1B["))
        length = strlen("#x1B[");
    else
        return 0;
    length += strspn(text + length, "0123456789;");
    if (text[length] != 'm' && text[length] != 'K')
        return 0;
    return length + 1;
}

/* Trims and cuts the text, and takes out colour codes, which would keep `fails_with` from matching. */
static char *tidy_text(const char *text, size_t most)
{
    GString *tidy = g_string_new(NULL);
    text += strspn(text, "\r\n");
    while (*text) {
        size_t length = colour_code_length(text);
        if (!length) {
            length = 1 + strcspn(text + 1, "\x1b#");
            g_string_append_len(tidy, text, (gssize)length);
        }
        text += length;
    }
    while (tidy->len && g_ascii_isspace(tidy->str[tidy->len - 1]))
        g_string_truncate(tidy, tidy->len - 1);
    cut_middle(tidy, most);
    return g_string_free(tidy, FALSE);
}

void result_tidy(Result *result, GPtrArray *owned)
{
    if (text_is_empty(result->message) && text_is_empty(result->text)) {
        result->message = "";
        result->text = "";
        return;
    }
    bool skipped = result->outcome == OUTCOME_SKIP;
    bool needs_text = !skipped || text_is_empty(result->message);
    char *text = needs_text ? tidy_text(text_or(result->text, ""), TEXT_MOST_BYTES) : NULL;
    char *message;
    if (text_is_empty(result->message))
        message = text_summary(text, SUMMARY_MOST_CHARACTERS);
    else
        message = tidy_text(result->message, skipped ? SKIP_REASON_MOST_BYTES : MESSAGE_MOST_BYTES);
    g_ptr_array_add(owned, text);
    g_ptr_array_add(owned, message);
    result->message = message;
    result->text = skipped ? "" : text;
}

static const Result *worst_sample(const Result *result)
{
    const Result *worst = &result->samples[0];
    for (size_t i = 1; i < result->sample_count; i++)
        if (result->samples[i].outcome > worst->outcome)
            worst = &result->samples[i];
    return worst;
}

/* Runners call a test passed although a sample failed, or although none ran. */
static void apply_samples(Result *result)
{
    const Result *worst = worst_sample(result);
    bool own_failure = outcome_is_failing(result->outcome) && !(result->marks & MARK_FROM_SAMPLES);
    if (own_failure && result->outcome >= worst->outcome)
        return;
    bool speaks_for_test = outcome_is_failing(worst->outcome) ||
                           (worst->outcome == OUTCOME_XPASS && result->outcome != OUTCOME_SKIP);
    if (speaks_for_test) {
        result->marks |= worst->marks & MARK_NO_TEXT;
        if (!own_failure)
            result->marks |= MARK_FROM_SAMPLES;
    } else if (outcome_is_failing(result->outcome)) {
        result->marks &= ~(unsigned)MARK_FROM_SAMPLES;
    }
    bool passed_without_running = worst->outcome == OUTCOME_SKIP && outcome_is_passing(result->outcome);
    if (speaks_for_test || passed_without_running) {
        result->outcome = worst->outcome;
        result->message = worst->message;
        result->text = worst->text;
    }
}

static bool is_strict_unexpected_pass(const Result *result)
{
    return result->outcome == OUTCOME_XPASS && failure_is_unexpected_pass(result->message);
}

/* An xfail does if one of its samples passed unexpectedly. */
static bool fails_its_runner(const Result *result)
{
    for (size_t i = 0; i < result->sample_count; i++)
        if (result->samples[i].outcome == OUTCOME_XPASS)
            return true;
    return result->outcome >= OUTCOME_FAIL || result->outcome == OUTCOME_XPASS;
}

static bool pass_on(ResultReader *reader, Result *result, GError **error)
{
    if (result->marks & MARK_AMBIGUOUS)
        result->marks |= MARK_DOUBTFUL;
    if (result->marks & MARKS_NO_PROOF && outcome_is_passing(result->outcome))
        reader->summary.unproven_passes++;
    reader->passes += outcome_is_passing(result->outcome);
    reader->saw_failure |= fails_its_runner(result);
    reader->last_failed = result->outcome >= OUTCOME_FAIL || is_strict_unexpected_pass(result);
    return reader->sink->result(reader->sink->data, result, error);
}

static bool pass_on_with_samples(ResultReader *reader, Result *result, GError **error)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autofree Result *samples = g_memdup2(result->samples, result->sample_count * sizeof(Result));
    result_tidy(result, owned);
    for (size_t i = 0; i < result->sample_count; i++)
        result_tidy(&samples[i], owned);
    result->samples = samples;
    apply_samples(result);
    return pass_on(reader, result, error);
}

bool reader_emit(ResultReader *reader, const Result *given, GError **error)
{
    Result result = *given;
    test_format_id(reader->id, result.test.suite, result.test.name);
    if (reader->id->len > TEST_MOST_BYTES)
        return fail(error, "a test's name is over the limit of %d KiB", TEST_MOST_BYTES / 1024);
    if (!reader->id->len)
        return fail(error, "a test has no name");
    result.test.id = reader->id->str;
    if (result.sample_count)
        return pass_on_with_samples(reader, &result, error);
    result.marks &= ~(unsigned)MARK_FROM_SAMPLES;
    bool has_texts = !text_is_empty(result.message) || !text_is_empty(result.text);
    g_autoptr(GPtrArray) owned = has_texts ? g_ptr_array_new_with_free_func(g_free) : NULL;
    result_tidy(&result, owned);
    return pass_on(reader, &result, error);
}

G_GNUC_PRINTF(3, 0)
static void keep_reason(const ResultReader *reader, char **reason, const char *format, va_list arguments)
{
    if (*reason)
        return;
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *line = text_summary(text, SUMMARY_MOST_CHARACTERS);
    g_autofree char *name = g_utf8_make_valid(reader->summary.name, -1);
    *reason = g_strdup_printf("%s: %s", name, line);
}

void reader_break(ResultReader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_reason(reader, &reader->summary.broken, format, arguments);
    va_end(arguments);
}

bool reader_break_at_cut(ResultReader *reader)
{
    reader_break(reader, "the last line is cut short: the run died, or the file is truncated");
    return true;
}

void reader_check_claim(ResultReader *reader, bool claims_failures)
{
    if (!claims_failures || reader->saw_failure)
        return;
    reader_break(reader, "the report says that the run failed, but it lists no failure");
    reader->summary.doubts_passes = true;
}

bool reader_refuse_unknown(ResultReader *reader, GError **error)
{
    /* Only the name can tell a result file that was emptied or overwritten from a file of another kind. */
    reader->is_foreign = !g_regex_match_simple("\\.(xml|jsonl?|ndjson)(\\.(gz|xz|zst|bz2))?$",
                                               reader->summary.name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return fail_at(error, reader->summary.name, 0, "not a result file: it is in no format that unskip reads");
}

void reader_mark_partial(ResultReader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_reason(reader, &reader->summary.partial, format, arguments);
    va_end(arguments);
}

void reader_explain_doubt(ResultReader *reader, const char *reason)
{
    if (!reader->summary.why_unproven)
        reader->summary.why_unproven = reason;
}

void reader_doubt_last_failure(ResultReader *reader)
{
    if (reader->last_failed)
        reader->summary.may_have_stopped_early = true;
}

void reader_note_time(ResultReader *reader, gint64 time)
{
    bool is_plausible = clock_from_seconds((double)time / G_USEC_PER_SEC) != 0;
    bool is_earliest = !reader->summary.timestamp || time < reader->summary.timestamp;
    if (is_plausible && is_earliest)
        reader->summary.timestamp = time;
}

void reader_note_timestamp(ResultReader *reader, const char *text)
{
    gint64 time;
    if (text && clock_parse(text, &time))
        reader_note_time(reader, time);
}

void reader_share(ResultReader *reader, const Facets *facets)
{
    FACETS_EACH (facet, facets)
        facets_add(reader->summary.shared_keys, facet.key, "");
}

Result result_of_word(const OutcomeWord *words, const char *word)
{
    while (words->word && g_ascii_strcasecmp(words->word, text_or(word, "")) != 0)
        words++;
    return (Result){.outcome = words->outcome, .marks = words->marks, .duration = -1};
}

bool failure_is_unexpected_pass(const char *message)
{
    static const char *const openings[] = {"[XPASS(strict)]",
                                           "Unexpected success: This test was marked as expected failure",
                                           "Error: Failing test passed even though",
                                           "Failing test passed even though",
                                           "Expect test to fail",
                                           "Error: Expect test to fail",
                                           "RuntimeError: Unexpected success, please remove `",
                                           NULL};
    /* A test may fail with these words and more of its own: "Unexpected success: it should have raised". */
    static const char *const whole_lines[] = {"Unexpected success", "Failed: Unexpected success",
                                              "Failed: Unexpected success!",
                                              "Failed: Test unexpectedly passed", NULL};
    if (!message)
        return false;
    const char *start = message + strspn(message, " \t\r\n");
    g_autofree char *line = g_strchomp(g_strndup(start, strcspn(start, "\r\n")));
    return text_starts_with_any(start, openings) || g_strv_contains(whole_lines, line);
}

double duration_parse(const char *text)
{
    double seconds = decimal_parse_short(text);
    if (seconds >= 0)
        return seconds;
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}, {"ns", 1e-9}};
    g_autoptr(GString) plain = NULL;
    if (strchr(text, ',')) {
        /* The last separator is the decimal one, unless it is a comma that occurs twice. */
        const char *comma = strrchr(text, ',');
        bool decimal_comma = comma == strchr(text, ',') && !strchr(comma, '.');
        plain = g_string_new(text);
        g_string_replace(plain, decimal_comma ? "." : ",", "", 0);
        text = g_strdelimit(plain->str, ",", '.');
    }
    char *unit;
    double amount = g_ascii_strtod(text, &unit);
    if (unit == text || !isfinite(amount))
        return -1;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(unit + strspn(unit, " "), units[i].name))
            return amount * units[i].seconds;
    return -1;
}
