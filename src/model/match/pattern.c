#include "model/match/pattern.h"

#include "base/text.h"
#include "model/match/normal_form.h"

/* Giving up is slow, so a regex that keeps doing it is not tried again. */
enum { MOST_GIVE_UPS = 20 };

PatternKind pattern_kind_of(const char *text)
{
    if (range_is_meant(text))
        return PATTERN_RANGE;
    return strchr(text, '*') ? PATTERN_GLOB : PATTERN_EXACT;
}

/* A class such as [a-z_], which holds no bracket and no `|`. */
static bool is_simple_class(const char *at)
{
    size_t length = strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-^");
    return length > 0 && at[length + 1] == ']' && at[length] != '^';
}

/* Whether syntax starts here in which a parenthesis may be plain text. */
static bool may_hide_parentheses(const char *at)
{
    switch (at[0]) {
    case '\\': return at[1] == '\0' || at[1] == 'Q' || at[1] == 'c';
    case '[': return !is_simple_class(at);
    case '(': return at[1] == '*' || (at[1] == '?' && at[2] != ':');
    default: return false;
    }
}

/* Whether a `|` may stand outside every group. */
static bool may_fork_at_top(const char *regex)
{
    int depth = 0;
    for (const char *at = regex; *at; at++) {
        if (may_hide_parentheses(at))
            return strchr(at, '|') != NULL;
        if (*at == '\\')
            at++;
        else if (*at == '(')
            depth++;
        else if (*at == ')')
            depth--;
        else if (*at == '|' && depth == 0)
            return true;
    }
    return false;
}

/* The plain text with which every match starts; it may be empty. */
static char *find_lead(const char *regex)
{
    if (may_fork_at_top(regex))
        return g_strdup("");
    if (*regex == '^')
        regex++;
    size_t length = strspn(regex, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-:/ ");
    /* A quantifier may make the last character optional, and \E or a comment may stand between them. */
    if (length && regex[length] && strchr("*?{\\(", regex[length]))
        length--;
    return g_strndup(regex, length);
}

Pattern *pattern_new(PatternKind kind, const char *text, GError **error)
{
    g_autoptr(Pattern) pattern = g_new0(Pattern, 1);
    pattern->kind = kind;
    pattern->text = g_strdup(text);
    pattern->composed = normal_form_composed(text);
    pattern->may_vary = normal_form_may_vary(text);
    if (kind == PATTERN_RANGE && !(pattern->range = range_parse(text, error)))
        return NULL;
    if (kind == PATTERN_REGEX && !(pattern->regex = regex_compile(text, 0, error)))
        return NULL;
    if (kind == PATTERN_REGEX)
        pattern->lead = find_lead(regex_text(pattern->regex));
    return g_steal_pointer(&pattern);
}

Pattern *pattern_copy(const Pattern *pattern)
{
    Pattern *copy = g_new0(Pattern, 1);
    copy->kind = pattern->kind;
    copy->text = g_strdup(pattern->text);
    copy->composed = g_strdup(pattern->composed);
    copy->may_vary = pattern->may_vary;
    copy->lead = g_strdup(pattern->lead);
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
    g_free(pattern->lead);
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

static Truth regex_matches(const Pattern *pattern, const char *value)
{
    if (pattern->give_ups >= MOST_GIVE_UPS)
        return TRUTH_UNKNOWN;
    /* This is far cheaper than starting the regex. */
    if (!strstr(value, pattern->lead))
        return TRUTH_FALSE;
    RegexOutcome outcome = regex_search(pattern->regex, value, -1, 0, NULL);
    if (outcome != REGEX_GAVE_UP)
        return truth_of(outcome == REGEX_MATCH);
    ((Pattern *)pattern)->give_ups++;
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
    if (pattern->kind == PATTERN_EXACT && !pattern->may_vary)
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
    case PATTERN_REGEX: return g_strdup(*text == '^' ? pattern->lead : "");
    default: return g_strdup("");
    }
}
