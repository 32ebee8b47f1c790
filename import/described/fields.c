#include "import/described/fields.h"

#include "base/text.h"
#include "model/match/bounded_regex.h"

enum { MOST_QUOTED = 100 };

void string_fields_clear(StringFields *fields)
{
    g_clear_pointer(&fields->values, facets_free);
}

bool fail_endless_pattern(const ListScan *scan, const ListPart *part, unsigned line, GError **error)
{
    return list_scan_fail(
        scan, part, error,
        "the regex backtracks without end on %s:%u; avoid a repeat inside a repeat, as in (a+)+", scan->path,
        line);
}

static Span trim_span(const char *text, Span span)
{
    while (span.start < span.end && g_ascii_isspace(text[span.start]))
        span.start++;
    while (span.end > span.start && g_ascii_isspace(text[span.end - 1]))
        span.end--;
    return span;
}

static void take_group(const GMatchInfo *found, const char *name, const char *text, StringFields *fields)
{
    int start = -1;
    int end = -1;
    if (!g_match_info_fetch_named_pos(found, name, &start, &end) || start < 0)
        return;
    Span span = trim_span(text, (Span){(size_t)start, (size_t)end});
    bool names_test = g_str_equal(name, "test") || g_str_equal(name, "name");
    if (span.start == span.end && !names_test)
        return;
    g_autofree char *value = span_text(text, span);
    facets_add(fields->values, name, value);
    if (names_test)
        fields->test_span = span;
    if (g_str_equal(name, "expect"))
        fields->status_span = span;
}

static FieldsOutcome take_groups(const ListScan *scan, const ListedString *string, StringFields *fields,
                                 GError **error)
{
    const ListPart *part = string->site->part;
    g_autoptr(GMatchInfo) found = NULL;
    RegexOutcome outcome = regex_search(part->pattern, string->text, -1, (int)string->match_start, &found);
    if (outcome == REGEX_GAVE_UP) {
        fail_endless_pattern(scan, part, string->line, error);
        return FIELDS_FAILED;
    }
    if (outcome == REGEX_NO_MATCH) {
        g_autofree char *quoted = text_summary(string->text, MOST_QUOTED);
        error_set(error, "'%s' does not match the description's pattern", quoted);
        return FIELDS_NOT_UNDERSTOOD;
    }
    for (guint i = 0; i < part->group_names->len; i++)
        take_group(found, part->group_names->pdata[i], string->text, fields);
    return FIELDS_READ;
}

static const char *find_source(const ListScan *scan, const ListedString *string, const char *source)
{
    if (g_str_equal(source, FROM_VALUE))
        return string->value;
    if (!g_str_equal(source, FROM_FILE))
        return facets_get(string->site->sources, source);
    const char *slash = strrchr(scan->path, '/');
    return slash ? slash + 1 : scan->path;
}

static FieldsOutcome take_part(const ListScan *scan, const ListedString *string, const FieldSource *source,
                               StringFields *fields, GError **error)
{
    const char *whole = find_source(scan, string, source->source);
    g_autoptr(GMatchInfo) found = NULL;
    RegexOutcome outcome = regex_search(source->regex, whole, -1, 0, &found);
    if (outcome == REGEX_GAVE_UP) {
        fail_endless_pattern(scan, string->site->part, string->line, error);
        return FIELDS_FAILED;
    }
    if (outcome == REGEX_NO_MATCH) {
        error_set(error, "'%s' does not match the regex that takes its %s", whole, source->field);
        return FIELDS_NOT_UNDERSTOOD;
    }
    g_autofree char *value = g_match_info_fetch(found, 1);
    if (!text_is_empty(value))
        facets_add(fields->values, source->field, value);
    return FIELDS_READ;
}

/* A key whose value is a list gives each of its items. */
static void take_whole(const ListScan *scan, const ListedString *string, const FieldSource *source,
                       StringFields *fields)
{
    facets_add(fields->values, source->field, find_source(scan, string, source->source));
    FACETS_EACH (other, string->site->sources)
        if (g_str_equal(other.key, source->source))
            facets_add(fields->values, source->field, other.value);
}

FieldsOutcome string_fields_read(const ListScan *scan, const ListedString *string, StringFields *fields,
                                 GError **error)
{
    const ListPart *part = string->site->part;
    *fields = (StringFields){0};
    if (!part->pattern)
        fields->test_span.end = strlen(string->text);
    if (!part->pattern && !part->sources->len)
        return FIELDS_READ;
    fields->values = facets_new();
    FieldsOutcome outcome = part->pattern ? take_groups(scan, string, fields, error) : FIELDS_READ;
    for (guint i = 0; i < part->sources->len && outcome == FIELDS_READ; i++) {
        const FieldSource *source = &g_array_index(part->sources, FieldSource, i);
        if (facets_get(fields->values, source->field) ||
            text_is_empty(find_source(scan, string, source->source)))
            continue;
        if (source->regex)
            outcome = take_part(scan, string, source, fields, error);
        else
            take_whole(scan, string, source, fields);
    }
    return outcome;
}

const char *string_fields_test(const StringFields *fields, const ListedString *string)
{
    const char *test = facets_get(fields->values, "test");
    return test || string->site->part->pattern ? test : string->text;
}

bool word_is_false(const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains((const char *const[]){"false", "no", "off", "0", NULL}, lower);
}

bool status_of_word(const Description *description, const char *word, ListStatus *status)
{
    static const struct {
        ListStatus status;
        const char *words[9];
    } usual[] = {
        {STATUS_XFAIL, {"xfail", "xfails", "fail", "fails", "failure", "expectedfail", "crash", "timeout"}},
        {STATUS_SKIP, {"skip", "skips", "skipped", "disabled"}},
        {STATUS_FLAKY, {"flaky", "flake", "flakes"}},
        {STATUS_NONE, {"pass", "slow"}},
    };
    for (guint i = 0; i < description->statuses->len; i++) {
        const StatusWord *known = &g_array_index(description->statuses, StatusWord, i);
        if (g_ascii_strcasecmp(known->word, word) == 0) {
            *status = known->status;
            return true;
        }
    }
    g_autofree char *lower = g_ascii_strdown(word, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        if (g_strv_contains(usual[i].words, lower)) {
            *status = usual[i].status;
            return true;
        }
    }
    return false;
}

/* Several words, as in Chromium's `[ Failure Pass ]`, give the status that masks most. */
static bool status_of_words(const Description *description, const char *text, ListStatus *status,
                            GError **error)
{
    bool is_said[STATUS_ALLOW + 1] = {0};
    bool may_pass = false;
    g_auto(GStrv) words = g_strsplit_set(text, " \t,", -1);
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (!status_of_word(description, *word, status))
            return fail(error, "the status '%s' is unknown; give its meaning under `statuses`", *word);
        is_said[*status] = true;
        may_pass |= g_ascii_strcasecmp(*word, "pass") == 0;
    }
    if (is_said[STATUS_SKIP])
        *status = STATUS_SKIP;
    else if (is_said[STATUS_FLAKY] || (is_said[STATUS_XFAIL] && may_pass))
        *status = STATUS_FLAKY;
    else if (is_said[STATUS_XFAIL])
        *status = STATUS_XFAIL;
    return true;
}

bool string_fields_status(const ListScan *scan, const StringFields *fields, const ListPart *part,
                          ListStatus *status, GError **error)
{
    *status = part->status;
    g_autoptr(GString) words = NULL;
    FACETS_EACH (field, fields->values) {
        if (!g_str_equal(field.key, "expect"))
            continue;
        if (words)
            g_string_append_printf(words, " %s", field.value);
        else
            words = g_string_new(field.value);
    }
    return !words || status_of_word(scan->description, words->str, status) ||
           status_of_words(scan->description, words->str, status, error);
}
