#include "model/match/pattern.h"

#include "base/digest.h"
#include "base/text.h"
#include "model/match/normal_form.h"
#include "model/match/regex_overrun.h"

enum { REGEXES_REMEMBERED = 509 };

PatternKind pattern_kind_of(const char *text)
{
    if (range_is_meant(text))
        return PATTERN_RANGE;
    return strchr(text, '*') ? PATTERN_GLOB : PATTERN_EXACT;
}

static Pattern *compile(PatternKind kind, const char *text, GError **error)
{
    g_autoptr(Pattern) pattern = g_new0(Pattern, 1);
    pattern->kind = kind;
    pattern->text = g_strdup(text);
    pattern->may_vary = normal_form_may_vary(text);
    if (pattern->may_vary)
        pattern->composed = normal_form_composed(text);
    if (kind == PATTERN_RANGE && !(pattern->range = range_parse(text, error)))
        return NULL;
    if (kind == PATTERN_REGEX && !(pattern->regex = regex_compile(text, 0, error)))
        return NULL;
    if (kind == PATTERN_REGEX)
        pattern->outline = outline_of_regex(regex_text(pattern->regex));
    return g_steal_pointer(&pattern);
}

/* The entries of a list repeat a few regexes, for their file or their tags, and compiling is slow. */
static Pattern *regex_pattern(const char *text, GError **error)
{
    static Pattern *remembered[REGEXES_REMEMBERED];
    Pattern **slot = &remembered[digest_string_hash(text) % REGEXES_REMEMBERED];
    if (!*slot || !g_str_equal((*slot)->text, text)) {
        pattern_free(*slot);
        *slot = compile(PATTERN_REGEX, text, error);
    }
    return *slot ? pattern_copy(*slot) : NULL;
}

Pattern *pattern_new(PatternKind kind, const char *text, GError **error)
{
    return kind == PATTERN_REGEX ? regex_pattern(text, error) : compile(kind, text, error);
}

Pattern *pattern_copy(const Pattern *pattern)
{
    Pattern *copy = g_memdup2(pattern, sizeof *pattern);
    copy->text = g_strdup(pattern->text);
    copy->composed = g_strdup(pattern->composed);
    copy->outline.ways = g_strdupv(pattern->outline.ways);
    if (pattern->range)
        copy->range = g_array_ref(pattern->range);
    if (pattern->regex)
        copy->regex = g_regex_ref(pattern->regex);
    return copy;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    g_clear_pointer(&pattern->range, g_array_unref);
    g_clear_pointer(&pattern->regex, g_regex_unref);
    g_strfreev(pattern->outline.ways);
    g_free(pattern->text);
    g_free(pattern->composed);
    g_free(pattern);
}

/* Not GPatternSpec, which also takes '?' as a wildcard. */
static bool glob_matches(const char *glob, const char *value)
{
    const char *after_star = NULL, *retry = NULL;
    while (*value) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = value;
        } else if (*glob == *value) {
            glob++;
            value++;
        } else if (after_star) {
            glob = after_star;
            value = ++retry;
        } else {
            return false;
        }
    }
    return !glob[strspn(glob, "*")];
}

static RegexOutcome run_regex(const Pattern *pattern, const char *value)
{
    if (!pattern->backtracks_much) {
        RegexOutcome outcome = regex_search(pattern->regex, value, -1, 0, NULL);
        if (outcome != REGEX_GAVE_UP || !pattern->outline.is_chain)
            return outcome;
        /* `.*a.*b.*c.*d` on a long name passes the limit, and yet is an ordinary way to write a glob. */
        ((Pattern *)pattern)->backtracks_much = true;
    }
    return regex_search_broadly(pattern->regex, value);
}

static Truth regex_matches(const Pattern *pattern, const char *value)
{
    /* This is far cheaper than starting the regex. */
    if (!outline_fits(pattern->outline.ways, value))
        return TRUTH_FALSE;
    /* Giving up is slow, and the command is going to fail. */
    if (!regex_overrun_check(NULL))
        return TRUTH_UNKNOWN;
    RegexOutcome outcome = run_regex(pattern, value);
    if (outcome != REGEX_GAVE_UP)
        return truth_of(outcome == REGEX_MATCH);
    /* PCRE also refuses a value that is not UTF-8, which is no fault of the regex. */
    if (g_utf8_validate(value, -1, NULL))
        regex_overrun_note(pattern->text, pattern->file, pattern->line, value);
    return TRUTH_UNKNOWN;
}

static const char *composed_text(const Pattern *pattern)
{
    return text_or(pattern->composed, pattern->text);
}

static Truth matches_spelling(const Pattern *pattern, const char *key, const char *value)
{
    const char *text = composed_text(pattern);
    switch (pattern->kind) {
    case PATTERN_EXACT: return truth_of(normal_form_is_same(key, text, value));
    case PATTERN_CASELESS: return truth_of(g_ascii_strcasecmp(text, value) == 0);
    case PATTERN_SUBSTRING: return truth_of(strstr(value, text));
    case PATTERN_GLOB: return truth_of(glob_matches(text, value));
    case PATTERN_RANGE: return range_contains(pattern->range, key, value);
    case PATTERN_REGEX: return regex_matches(pattern, value);
    }
    return TRUTH_UNKNOWN;
}

Truth pattern_matches(const Pattern *pattern, const char *key, const char *value)
{
    /* A list may hold thousands of plain names against each test. */
    if (pattern_is_plain(pattern))
        return truth_of(g_str_equal(pattern->text, value));
    g_autofree char *composed = normal_form_composed(value);
    Truth truth = matches_spelling(pattern, key, text_or(composed, value));
    /* 12.0 is tried both ways: it may be a version that `12.*` means, or a number that `^12$` means. */
    g_autofree char *number = normal_form_number(key, value);
    return number ? truth_or(truth, matches_spelling(pattern, key, number)) : truth;
}

char *pattern_prefix(const Pattern *pattern, const char *key)
{
    const char *text = composed_text(pattern);
    g_autofree char *simple = normal_form_simple(key, text);
    switch (pattern->kind) {
    case PATTERN_EXACT: return g_strdup(text_or(simple, text));
    case PATTERN_GLOB: return g_strndup(text, strcspn(text, "*"));
    case PATTERN_REGEX: return outline_prefix(pattern->outline.ways);
    default: return g_strdup("");
    }
}

static char *only_way(const Pattern *pattern, const char *key)
{
    switch (pattern->kind) {
    case PATTERN_GLOB: return g_strdelimit(g_strdup(composed_text(pattern)), "*", *OUTLINE_GAP);
    case PATTERN_SUBSTRING: return g_strconcat(OUTLINE_GAP, composed_text(pattern), NULL);
    default: return pattern_prefix(pattern, key);
    }
}

char **pattern_outline(const Pattern *pattern, const char *key)
{
    if (pattern->kind == PATTERN_REGEX)
        return g_strdupv(pattern->outline.ways);
    char **ways = g_new0(char *, 2);
    ways[0] = only_way(pattern, key);
    return ways;
}
